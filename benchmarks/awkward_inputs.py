#!/usr/bin/env python3
"""Looks for tuning to the benchmark, on the odd sizes, shapes, options and values of input_tables.py.

Usage: awkward_inputs.py measure PROGRAM FOLDER [ALGORITHM...]          saves a result file for each row
       awkward_inputs.py measure-goals PROGRAM FOLDER [ALGORITHM...]    the same for `targets.py goals`
       awkward_inputs.py list RESULTS.json...                           prints the misses, as Markdown
       awkward_inputs.py cliffs RESULTS.json...                         prints the cliffs
       awkward_inputs.py check PROGRAM [ALGORITHM...]                   validates each row, with no GPU

A miss is a tuned variant that takes longer than its textbook form, or over 1.5 times as long as a peer; or a
wrong variant. A cliff is an input on which a tuned variant takes over 3 times as long as on a neighbour in
its sweep, both in all and for each unit of work. Either must be more than the 95% intervals allow. The exit
code is 1 if there is one, 2 for a bad file or command, and 3 if a device is missing or a run fails.
"""

import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from input_tables import AWKWARD, GOALS, Inputs

Result = dict[str, Any]

TIMES_A_PEER = 1.5
TIMES_A_NEIGHBOUR = 3
BRIEF_SAMPLING = ["--budget", "20"]
CAREFUL_SAMPLING = ["--budget", "200", "--min-samples", "10"]
DEVICE_FAILED = 3
GOAL_INPUTS = list(dict.fromkeys(goal.inputs for goal in GOALS))


def compare_command(program: str, inputs: Inputs) -> list[str]:
    command = [program, "compare", inputs.algorithm, *inputs.options.split(), "--sizes", inputs.sizes]
    if inputs.patterns:
        command += ["--pattern", inputs.patterns]
    return [*command, "--on", inputs.variants]


def measure(program: str, folder: Path, inputs: Inputs, sampling: list[str]) -> int:
    command = [*compare_command(program, inputs), *sampling, "--save", str(folder / f"{inputs.name}.json")]
    for backend in ("gl", "cuda"):
        if f"{backend}/" in inputs.variants:
            command += ["--require", backend]
    code = subprocess.run(command).returncode
    return code if code >= 0 else DEVICE_FAILED  # A signal gives a negative code.


def measure_all(program: str, folder: Path, rows: list[Inputs], sampling: list[str]) -> int:
    """Goes on after a wrong result, and stops when a device is missing or has failed."""
    folder.mkdir(parents=True, exist_ok=True)
    worst = 0
    for inputs in rows:
        worst = max(worst, measure(program, folder, inputs, sampling))
        if worst == DEVICE_FAILED:
            break
    return worst


def check(program: str, rows: list[Inputs]) -> int:
    """`compare` validates every input before it deals them out, and none falls to so late a shard."""
    for inputs in rows:
        command = [*compare_command(program, inputs._replace(variants="cpu")), "--shard", "1000/1000"]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode != 0:
            raise ValueError(f"the row {inputs.name} is refused: {done.stderr.strip()}")
    return 0


def rows_for(algorithms: list[str], table: list[Inputs]) -> list[Inputs]:
    known = dict.fromkeys(inputs.algorithm for inputs in table)
    if unknown := [name for name in algorithms if name not in known]:
        raise ValueError(f"no row has {', '.join(unknown)}; there are rows for {', '.join(known)}")
    return [inputs for inputs in table if not algorithms or inputs.algorithm in algorithms]


def results_in(path: str | Path) -> list[Result]:
    return list(json.loads(Path(path).read_text())["results"])


def settings_of(result: Result) -> dict[str, str]:
    return {"size": result["size"], "pattern": result["pattern"], **result["options"]}


def shown(value: str) -> str:
    return value if len(value) <= 20 else f"of {value.count(',') + 1} values"


def cells_of(result: Result, results: list[Result]) -> str:
    """The algorithm is followed by those options that are not the same in all of its `results`."""
    alike = [other for other in results if other["algorithm"] == result["algorithm"]]
    options = [
        f"--{name} {shown(value)}"
        for name, value in result["options"].items()
        if any(other["options"].get(name) != value for other in alike)
    ]
    return " | ".join(
        [" ".join([result["algorithm"], *options]), result["size"], str(result["pattern"]), result["variant"]]
    )


def inputs_in(files: list[list[Result]]) -> Iterator[tuple[list[Result], dict[str, Result]]]:
    """Each input's file, and its results by variant. Times from different files are never compared."""
    for file in files:
        inputs: dict[tuple[str, ...], dict[str, Result]] = defaultdict(dict)
        for result in file:
            inputs[result["algorithm"], *result["arguments"]][result["variant"]] = result
        for results in inputs.values():
            yield file, results


def rivals_of(variant: str, results: dict[str, Result]) -> dict[str, float]:
    """What a tuned variant is held against, and how many times as long it may take."""
    backend, name = variant.split("/")
    if name != "tuned":
        return {}
    peers = [other for other in results if other.startswith("peer/") and backend == "cuda"]
    return {f"{backend}/textbook": 1.0} | dict.fromkeys(peers, TIMES_A_PEER)


def has_time(result: Result | None) -> bool:
    return result is not None and result["status"] in ("identical", "within-bound", "consistent")


def list_misses(files: list[list[Result]]) -> int:
    misses = []
    pairs = 0
    for file, results in inputs_in(files):
        for variant, result in results.items():
            case = cells_of(result, file)
            if result["status"] == "skipped":
                print(f"skipped: {case}: {result['reason']}", file=sys.stderr)
            elif not has_time(result):
                misses.append(f"| {case} | {result['status']} | | | |")
            for rival, allowed in rivals_of(variant, results).items():
                if not has_time(result) or not has_time(results.get(rival)):
                    continue
                pairs += 1
                own, other = result["compute_ms"], results[rival]["compute_ms"]
                if own["low"] > allowed * other["high"]:
                    ms, rival_ms = own["median"], other["median"]
                    misses.append(f"| {case} | {ms:.3g} | {rival} | {rival_ms:.3g} | {ms / rival_ms:.2f} |")
    if misses:
        print("| Algorithm | Size | Pattern | Variant | ms | Rival | Rival ms | Times as long |")
        print("|---|---|---|---|--:|---|--:|--:|", *misses, "", sep="\n")
    print(f"Misses: {len(misses)}. Pairs of times compared: {pairs}.")
    return int(bool(misses) or pairs == 0)


def neighbours_in(results: list[Result]) -> Iterator[tuple[str, tuple[Result, Result]]]:
    """Pairs of one variant's results that follow each other along one setting, and agree in all others."""
    sweeps: dict[tuple[str, ...], list[Result]] = defaultdict(list)
    for result in results:
        settings = settings_of(result)
        for setting in settings:
            others = [f"{name}={value}" for name, value in settings.items() if name != setting]
            sweeps[setting, result["algorithm"], result["variant"], result["type"], *others].append(result)
    for (setting, *_), sweep in sweeps.items():
        for pair in pairwise(sweep):
            yield setting, pair


def growth_of_work(result: Result, neighbour: Result) -> float:
    """By bytes or by operations, whichever excuses more. Less work may well take as long."""
    ours, theirs = (
        (work["bytes_read"] + work["bytes_written"], work["operations"])
        for work in (result["work"], neighbour["work"])
    )
    return float(max([1, *(own / other for own, other in zip(ours, theirs, strict=True) if other > 0)]))


def list_cliffs(files: list[list[Result]]) -> int:
    cliffs = []
    pairs = 0
    for file in files:
        tuned = [each for each in file if each["variant"].endswith("/tuned") and has_time(each)]
        for setting, pair in neighbours_in(tuned):
            pairs += 1
            quick, slow = sorted(pair, key=lambda result: result["compute_ms"]["median"])
            own, other, growth = slow["compute_ms"], quick["compute_ms"], growth_of_work(slow, quick)
            if own["low"] > TIMES_A_NEIGHBOUR * growth * other["high"]:
                neighbour = f"{setting} {shown(settings_of(quick)[setting])}"
                cliffs.append(
                    f"| {cells_of(slow, file)} | {own['median']:.3g} | {neighbour} "
                    f"| {other['median']:.3g} | {own['median'] / other['median'] / growth:.1f} |"
                )
    if cliffs:
        print("| Algorithm | Size | Pattern | Variant | ms | Neighbour | Its ms | Jump |")
        print("|---|---|---|---|--:|---|--:|--:|", *cliffs, "", sep="\n")
    print(f"Cliffs: {len(cliffs)}. Pairs of neighbours compared: {pairs}.")
    return int(bool(cliffs) or pairs == 0)


def main(words: list[str]) -> int:
    match words:
        case ["measure", program, folder, *names]:
            return measure_all(program, Path(folder), rows_for(names, AWKWARD), BRIEF_SAMPLING)
        case ["measure-goals", program, folder, *names]:
            return measure_all(program, Path(folder), rows_for(names, GOAL_INPUTS), CAREFUL_SAMPLING)
        case ["list", *paths] if paths:
            return list_misses([results_in(path) for path in paths])
        case ["cliffs", *paths] if paths:
            return list_cliffs([results_in(path) for path in paths])
        case ["check", program, *names]:
            return check(program, rows_for(names, AWKWARD + GOAL_INPUTS))
    print(__doc__, file=sys.stderr)
    return 2


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (OSError, ValueError, KeyError, TypeError) as error:
        print(f"cannot go on: {error}", file=sys.stderr)
        sys.exit(2)
