#!/usr/bin/env python3
"""Keeps the tables in docs/lessons true to their saved runs.

Usage: lessons.py measure PROGRAM [LESSON...]    runs the pages' commands on a GPU, and saves the results
       lessons.py write [LESSON...]              fills the pages' tables from the saved results
       lessons.py check PROGRAM [LESSON...]      needs no GPU; the exit code is 1 if a page is out of date

A page has `gpuduel compare` commands, and under each a table whose heading chooses the columns.
"""

import json
import re
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PAGES = ROOT / "docs/lessons"
SAVED = ROOT / "benchmarks/results/lessons"

EXPERIMENT = re.compile(
    r"^    gpuduel (?P<command>compare (?:.*\\\n)*.*)\n\n"
    r"(?P<figures>\| (?P<heading>.*) \|\n(?:\|.*\n)*(?:\nMeasured on .*\n)?)",
    re.MULTILINE,
)
PASSED = ("identical", "within-bound", "consistent")


class Row(NamedTuple):
    result: dict[str, Any]
    first_ms: float  # Of the first variant on the same input.
    value: float | None

    @property
    def ms(self) -> float:
        return float(self.result["compute_ms"]["median"])

    def per_ms(self, *kinds_of_work: str) -> float:
        return float(sum(self.result["work"][kind] for kind in kinds_of_work) / self.ms)

    @property
    def transfers_ms(self) -> float:
        return float(self.result["upload_ms"] + self.result["download_ms"])


def three_digits(number: float) -> str:
    rounded = float(f"{number:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:#.3g}"


TEXT_COLUMNS: dict[str, Callable[[Row], str]] = {
    "Size": lambda row: row.result["size"].replace("x", " \N{MULTIPLICATION SIGN} "),
    "Pattern": lambda row: f"`{row.result['pattern']}`",
    "Steps": lambda row: row.result["options"]["steps"],
    "Rate": lambda row: row.result["options"]["rate"],
    "Variant": lambda row: f"`{row.result['variant']}`",
    "Result": lambda row: row.result["status"],
}
NUMBER_COLUMNS: dict[str, Callable[[Row], str]] = {
    "Speed": lambda row: three_digits(row.first_ms / row.ms),
    "GB/s": lambda row: three_digits(row.per_ms("bytes_read", "bytes_written") / 1e6),
    "TFLOP/s": lambda row: three_digits(row.per_ms("operations") / 1e9),
    "Billion edges/s": lambda row: three_digits(row.result["edges"] / row.ms / 1e6),
    "Passes or launches": lambda row: f"{row.result['dispatches']:,}",
    "µs each": lambda row: three_digits(1000 * row.ms / row.result["dispatches"]),
    "Upload ms": lambda row: f"{row.result['upload_ms']:.2f}",
    "Download ms": lambda row: f"{row.result['download_ms']:.2f}",
    "Compute ms": lambda row: three_digits(row.ms),
    "Total ms": lambda row: three_digits(row.ms + row.transfers_ms),
    "Value": lambda row: f"{row.value:.9g}",
}


def run(program: str, arguments: list[str], folder: Path) -> str:
    """Under the program's plain name, so that no path of this machine is saved with the command."""
    done = subprocess.run(
        ["gpuduel", *arguments],
        executable=Path(program).resolve(),
        cwd=folder,
        capture_output=True,
        text=True,
    )
    if done.returncode != 0:
        sys.exit(f"gpuduel {shlex.join(arguments)}: exit code {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def slimmed(text: str) -> str:
    """A result file without its code and pictures, and with six digits for each time."""
    saved = json.loads(text, parse_float=lambda digits: float(f"{float(digits):.6g}"))
    saved["sources"] = {}
    for comparison in saved["comparisons"]:
        comparison.pop("pictures", None)
    return json.dumps(saved, separators=(",", ":")).replace('{"algorithm"', '\n{"algorithm"') + "\n"


class Experiment:
    """One command of a page, with its table."""

    def __init__(self, page: Path, name: str, found: re.Match[str]) -> None:
        self.page = page
        self.results = SAVED / f"{name}.json"
        self.values = SAVED / f"{name}-values.txt"
        self.arguments = shlex.split(found["command"].replace("\\\n", ""))
        self.columns = found["heading"].split(" | ")
        self.shown = found[0]
        self.figures = found["figures"]

    def measure(self, program: str) -> None:
        print(run(program, [*self.arguments, "--require", "cuda", "--save", self.results.name], SAVED))
        self.results.write_text(slimmed(self.results.read_text()))
        if "Value" not in self.columns:
            return
        # A result file holds verdicts and no outputs.
        values = []
        for result in json.loads(self.results.read_text())["results"]:
            again = ["run", result["algorithm"], *result["arguments"], "--on", result["variant"], "--json"]
            values.append(json.loads(run(program, again, SAVED))["outputs"]["value"])
        self.values.write_text("".join(f"{value}\n" for value in values))

    def rows(self, results: list[dict[str, Any]]) -> list[Row]:
        values = [float(line) for line in self.values.read_text().split()] if "Value" in self.columns else []
        first_ms: dict[str, float] = {}
        rows = []
        for place, result in enumerate(results):
            if result["status"] not in PASSED:
                sys.exit(f"{self.results}: {result['variant']} has no time to show: {result['status']}")
            first = first_ms.setdefault(shlex.join(result["arguments"]), result["compute_ms"]["median"])
            rows.append(Row(result, first, values[place] if values else None))
        return rows

    def with_saved_figures(self) -> str:
        saved = json.loads(self.results.read_text())
        if shlex.split(saved["machine"]["command"])[1 : 1 + len(self.arguments)] != self.arguments:
            sys.exit(f"{self.results} is from another command than {self.page} shows")
        cells = TEXT_COLUMNS | NUMBER_COLUMNS
        device = next(each["device"] for each in saved["machine"]["backends"] if each["name"] == "cuda")
        lines = [
            f"| {' | '.join(self.columns)} |",
            "".join("|---" if column in TEXT_COLUMNS else "|--:" for column in self.columns) + "|",
        ]
        for row in self.rows(saved["results"]):
            lines.append(f"| {' | '.join(cells[column](row) for column in self.columns)} |")
        lines += ["", f"Measured on an {device}: [the result file](../../{self.results.relative_to(ROOT)})."]
        return self.shown.replace(self.figures, "\n".join(lines) + "\n")

    def write(self) -> None:
        text = self.page.read_text(encoding="utf-8")
        self.page.write_text(text.replace(self.shown, self.with_saved_figures()), encoding="utf-8")

    def check(self, program: str) -> None:
        if self.with_saved_figures() != self.shown:
            sys.exit(f"{self.page} does not show its saved figures; run lessons.py write")
        if f"]({self.page.name})" not in (PAGES / "README.md").read_text(encoding="utf-8"):
            sys.exit(f"{self.page} is not in the index")
        # The same command on a small input, with the simulator for the GPU. Nothing stands in for a peer.
        small = re.sub(r"(--sizes?) \S+", r"\1 17", shlex.join(self.arguments))
        small = re.sub(r",peer/\w+", "", small).replace("cuda/", "cuda-sim/")
        run(program, [*shlex.split(small), "--budget", "1", "--require", "cuda-sim"], ROOT)


def experiments_of(name: str) -> list[Experiment]:
    """The first saves its results under the lesson's name, and the others as NAME-2, NAME-3..."""
    page = PAGES / f"{name}.md"
    found = list(EXPERIMENT.finditer(page.read_text(encoding="utf-8")))
    if not found:
        sys.exit(f"{page} needs a compare command with a table under it")
    return [Experiment(page, name if n == 1 else f"{name}-{n}", each) for n, each in enumerate(found, 1)]


def experiments(names: list[str]) -> list[Experiment]:
    every = sorted(page.stem for page in PAGES.glob("*.md") if page.stem != "README")
    if not every:
        sys.exit(f"{PAGES} has no lessons; run the script in the source tree")
    if unknown := set(names) - set(every):
        sys.exit(f"no such lesson: {', '.join(sorted(unknown))}; there are {', '.join(every)}")
    return [each for name in names or every for each in experiments_of(name)]


def main(words: list[str]) -> int:
    match words:
        case ["measure", program, *names]:
            for experiment in experiments(names):
                experiment.measure(program)
        case ["write", *names]:
            for experiment in experiments(names):
                experiment.write()
        case ["check", program, *names]:
            for experiment in experiments(names):
                experiment.check(program)
        case _:
            print(__doc__, file=sys.stderr)
            return 2
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except OSError as error:
        sys.exit(f"cannot go on: {error}")
