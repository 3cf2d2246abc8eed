#!/usr/bin/env python3
"""Looks for tuning to the benchmark, on sizes that are no powers of two and on inputs that are not uniform.

Usage: awkward_inputs.py measure PROGRAM FOLDER [ALGORITHM...]    saves a result file for each
       awkward_inputs.py list RESULTS.json...                     prints the misses, as Markdown

A miss is a tuned variant that takes longer than its textbook form, or over 1.5 times as long as CUB or
cuBLAS, by more than the 95% intervals allow; or a wrong variant. The exit code is 1 if there is one,
2 for a bad file, and 3 if a device is missing or a run fails.
"""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

Result = dict[str, Any]

LENGTHS = "70001,1000003,16000057"
GRIDS = "257x259,1001x999,4099x3901,100003x37"
# `wide` is skewed over 61 powers of two, and `few` is clustered on five values.
VALUES = "uniform,sorted,wide,few"
POINTS = "uniform,clustered,cocircular"
MEASURES = "diameter width bounding-box enclosing-ball one-median annulus fit-circle penetration-depth"

TIMES_A_PEER = 1.5
BUDGET_MS = 20
DEVICE_FAILED = 3


class Inputs(NamedTuple):
    sizes: str
    # An algorithm that never branches on a value gets one pattern.
    patterns: str = "uniform"
    options: str = ""
    peer: str = ""


INPUTS = {
    "reduce": Inputs(LENGTHS, peer="peer/cub"),
    "scan": Inputs(LENGTHS, peer="peer/cub"),
    "compact": Inputs(LENGTHS, VALUES, "--keep gt:0.5", "peer/cub"),
    "histogram": Inputs(LENGTHS, VALUES, "--range=-2,2", "peer/cub"),
    "sort": Inputs(LENGTHS, VALUES, "--type u32", "peer/cub"),
    "matmul": Inputs("257,1001,2049,4099x67x4093,61x70001x59", peer="peer/cublas"),
    "select": Inputs(LENGTHS, VALUES),
    "map": Inputs(LENGTHS),
    "convolve": Inputs(LENGTHS),
    "heat": Inputs(GRIDS, options="--steps 25"),
    "transpose": Inputs(GRIDS),
    "summed-area": Inputs(GRIDS),
    "voronoi": Inputs("7,1001,10007", POINTS, "--grid 1001x999"),
    "envelope": Inputs("7,1001", POINTS, "--grid 1001x999"),
    "hausdorff": Inputs("70001", POINTS),
    "kmeans": Inputs("70001x3,300007x13", POINTS, "--k 11 --iterations 10 --restarts 1"),
    "even-split": Inputs("17,23"),
    "gibbs": Inputs("70001", "", "--chains 1 --burn-in 0 --iterations 100"),
} | dict.fromkeys(MEASURES.split(), Inputs("70001", POINTS))


def measure(program: str, folder: Path, algorithm: str) -> int:
    inputs = INPUTS[algorithm]
    variants = ["gl/textbook", "gl/tuned", "cuda/textbook", "cuda/tuned"]
    if inputs.peer:
        variants.append(inputs.peer)
    command = [program, "compare", algorithm, *inputs.options.split(), "--sizes", inputs.sizes]
    if inputs.patterns:
        command += ["--pattern", inputs.patterns]
    command += ["--on", ",".join(variants), "--require", "gl", "--require", "cuda"]
    command += ["--budget", str(BUDGET_MS), "--save", str(folder / f"{algorithm}.json")]
    code = subprocess.run(command).returncode
    return code if code >= 0 else DEVICE_FAILED  # A signal gives a negative code.


def measure_all(program: str, folder: Path, algorithms: list[str]) -> int:
    """Goes on after a wrong result, and stops when a device is missing or has failed."""
    folder.mkdir(parents=True, exist_ok=True)
    worst = 0
    for algorithm in algorithms:
        worst = max(worst, measure(program, folder, algorithm))
        if worst == DEVICE_FAILED:
            break
    return worst


def inputs_in(paths: list[str]) -> list[dict[str, Result]]:
    """The results on each input, by variant. Times from different files are never compared."""
    inputs: dict[tuple[str, ...], dict[str, Result]] = defaultdict(dict)
    for path in paths:
        for result in json.loads(Path(path).read_text())["results"]:
            inputs[path, result["algorithm"], *result["arguments"]][result["variant"]] = result
    return list(inputs.values())


def rivals_of(variant: str, results: dict[str, Result]) -> dict[str, float]:
    """What a tuned variant is held against, and how many times as long it may take."""
    backend, name = variant.split("/")
    if name != "tuned":
        return {}
    peers = [other for other in results if other.startswith("peer/") and backend == "cuda"]
    return {f"{backend}/textbook": 1.0} | dict.fromkeys(peers, TIMES_A_PEER)


def has_time(result: Result | None) -> bool:
    return result is not None and result["status"] in ("identical", "within-bound", "consistent")


def list_misses(paths: list[str]) -> int:
    misses = []
    pairs = 0
    for results in inputs_in(paths):
        for variant, result in results.items():
            case = f"{result['algorithm']} | {result['size']} | {result['pattern']} | {variant}"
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


def main(words: list[str]) -> int:
    match words:
        case ["measure", program, folder, *names] if set(names) <= set(INPUTS):
            return measure_all(program, Path(folder), names or list(INPUTS))
        case ["list", *paths] if paths:
            return list_misses(paths)
    print(f"{__doc__}\nAlgorithms: {', '.join(INPUTS)}", file=sys.stderr)
    return 2


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (OSError, ValueError, KeyError, TypeError) as error:
        print(f"cannot go on: {error}", file=sys.stderr)
        sys.exit(2)
