"""What scripts can rely on in a gpuduel program, as lines of text that a later release must still give."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

# Each runs in a folder that holds the files of the ones before it.
COMMANDS = """\
--version
list --json
devices --json
run reduce --size 100 --on cpu --json
run kmeans --size 50 --k 2 --on gl --json
run sort --size 9 --type u32 --indices --on cuda-sim/textbook -o keys.csv -o indices=order.npy
run reduce keys.csv --columns 1 --skip-missing --op max --on cpu
trace scan --size 8 --on gl/textbook --json
compare map --sizes 64,256 --on gl/tuned,cuda-sim/tuned --budget 1 --save map.json --html map.html
report map.json -o map.md -o map.csv -o map.svg
diff map.json map.json --json
lab list
lab start vector-add work
lab check work --on gl --json --seed 1
lab hint work
lab start vector-add solved --solution
lab check solved --on gl --seed 1
run no-such-algorithm
run reduce no-such-file.csv
run heat --size 8 --steps -1 --on cpu
compare map --size 8 --device no-such-card
report keys.csv -o keys.md"""

# Objects whose keys are data, and not field names.
KEYED_BY_DATA = ("defaults", "options", "sources", "pictures")


def run(program: Path, *words: object, folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run([program, *map(str, words)], capture_output=True, text=True, cwd=folder)


def fields(value: object, path: str = "") -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from fields(item, f"{path}[]")
    elif isinstance(value, dict) and not path.endswith(KEYED_BY_DATA):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from fields(item, f"{path}.{key}")


def syntax(program: Path, *command: str) -> Iterator[str]:
    text = run(program, *command, "--help").stdout
    for names in re.findall(r"^ +(-[-\w]+(?:, ?-[-\w]+)*)", text, re.MULTILINE):
        yield from (f"option: {' '.join([*command, name.strip()])}" for name in names.split(","))
    subcommands = text.lower().partition("subcommands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"^  ([\w-]+)", subcommands, re.MULTILINE):
        yield from syntax(program, *command, name)


def algorithms(program: Path) -> Iterator[str]:
    for algorithm in json.loads(run(program, "list", "--json").stdout)["algorithms"]:
        for kind in ("variants", "options", "patterns", "inputs", "outputs"):
            yield from (f"{kind}: {algorithm['name']} {item}" for item in algorithm[kind])
        for option, value in algorithm["defaults"].items():
            yield f"defaults: {algorithm['name']} {option} {value}"


def behaviour(program: Path, folder: Path) -> Iterator[str]:
    for command in COMMANDS.splitlines():
        ended = run(program, *command.split(), folder=folder)
        yield f"exit {ended.returncode}: {command}"
        if "--json" in command:
            yield from (f"field: {command.split()[0]} {path}" for path in fields(json.loads(ended.stdout)))
    yield from (f"field: results {path}" for path in fields(json.loads((folder / "map.json").read_text())))
    columns = (folder / "map.csv").read_text(encoding="utf-8-sig").splitlines()[0]
    yield from (f"column: {name}" for name in columns.split(","))


def interface_of(program: Path, scratch: Path) -> set[str]:
    return {*syntax(program), *algorithms(program), *behaviour(program, scratch)}
