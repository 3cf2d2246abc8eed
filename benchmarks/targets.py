#!/usr/bin/env python3
"""Prints saved times against what is expected of them, as Markdown.

Usage: targets.py HEADLINE.json TORCH.json    the headline ratios
       targets.py goals FOLDER                transfers, and work away from the headline

HEADLINE.json is from `gpuduel compare --preset headline --save`, TORCH.json from torch_peers.py on the same
card, and FOLDER from `awkward_inputs.py measure-goals`. The exit code is 1 if a measured row falls short.
"""

import json
import sys
from pathlib import Path
from typing import Any, NamedTuple

from awkward_inputs import has_time, results_in
from input_tables import GOALS, Goal

TORCH = "PyTorch"
COPY = "copy"
GOAL = "goal"
OWN_SPMV = "spmv, as often"
PAGERANK_ITERATIONS = 20
NOT_MEASURED = "not measured"


class Target(NamedTuple):
    algorithm: str
    peer: str
    least_ratio: float
    variant: str = "cuda/tuned"
    pattern: str = ""  # Where the preset has several inputs, one of `names_of_input`.
    goal_ms: float = 0  # Where there is no peer.

    @property
    def name(self) -> str:
        return f"{self.algorithm}, {self.pattern}" if self.pattern else self.algorithm


TARGETS = [
    Target("heat", TORCH, 5),
    Target("reduce", "peer/cub", 0.97),
    Target("voronoi", TORCH, 50),
    Target("map", COPY, 0.85),
    Target("transpose", COPY, 0.85),
    Target("convolve", TORCH, 2.5),
    Target("scan", "peer/cub", 1.1),
    Target("summed-area", TORCH, 7),
    Target("compact", "peer/cub", 0.85),
    Target("sort", "peer/cub", 0.6),
    Target("sort", "peer/cub", 1, pattern="2^11"),
    Target("sort", "peer/cub", 1.1, pattern="2^26 --indices"),
    Target("sort", "peer/cub-merge", 0.8, "cuda/merge", pattern="2^26"),
    Target("select", TORCH, 8),
    Target("histogram", "peer/cub", 0.85),
    Target("matmul", "peer/cublas", 0.75),
    Target("matmul", "peer/cublas", 0.75, "cuda/tensor"),
    Target("even-split", "cuda/textbook", 6),
    Target("hausdorff", TORCH, 2),
    Target("kmeans", TORCH, 4),
    Target("gibbs", TORCH, 1.5),
    Target("spmv", "peer/cusparse", 1.2, pattern="rmat"),
    Target("spmv", "peer/cusparse", 1.1, pattern="grid"),
    Target("pagerank", TORCH, 1),
    Target("pagerank", OWN_SPMV, 0.83),
    Target("bfs", GOAL, 1, pattern="rmat", goal_ms=0.8),
    Target("bfs", GOAL, 1, pattern="grid", goal_ms=40),
    Target("colour", GOAL, 1, pattern="rmat", goal_ms=80),
    Target("colour", GOAL, 1, pattern="grid", goal_ms=1.6),
    Target("list-rank", TORCH, 1),
    Target("list-rank", GOAL, 1, goal_ms=2.5),
    Target("implicit-heat", GOAL, 1, goal_ms=0.45),
    Target("implicit-heat", "peer/cusparse", 1),
    Target("implicit-heat", "gl/textbook", 2, "gl/tuned"),
    Target("tree", GOAL, 1, goal_ms=1),
    Target("tree", "peer/cub", 0.95),
    Target("nbody", GOAL, 1, pattern="uniform", goal_ms=10),
    Target("nbody", TORCH, 5, pattern="clustered"),
    Target("heat", "gl/textbook", 3, "gl/tuned"),
    Target("voronoi", "gl/textbook", 10, "gl/tuned"),
]


def names_of_input(result: dict[str, Any]) -> tuple[str, ...]:
    """No name, which means the preset's first input; the pattern; and the size with the options' names."""
    arguments = result["arguments"]
    size = arguments[arguments.index("--size") + 1] if "--size" in arguments else ""
    return "", result["pattern"], " --".join([size, *result["options"]])


class Run:
    def __init__(self, headline: Path, torch: Path) -> None:
        saved = json.loads(headline.read_text())
        self.backends: dict[str, Any] = {each["name"]: each for each in saved["machine"]["backends"]}
        self.torch_ms: dict[str, float] = json.loads(torch.read_text())
        self.results: dict[tuple[str, str, str], Any] = {
            (result["algorithm"], result["variant"], pattern): result
            for result in reversed(saved["results"])
            for pattern in names_of_input(result)
        }

    def milliseconds(self, target: Target, who: str) -> float | None:
        if who == TORCH:
            return self.torch_ms.get(target.algorithm)
        if who == GOAL:
            return target.goal_ms
        if who == OWN_SPMV:
            once = self.milliseconds(Target("spmv", who, 0, pattern="rmat"), target.variant)
            return None if once is None else PAGERANK_ITERATIONS * once
        result = self.results.get((target.algorithm, target.variant if who == COPY else who, target.pattern))
        # A wrong result has no speed.
        if result is None or not has_time(result):
            return None
        if who == COPY:
            moved = result["work"]["bytes_read"] + result["work"]["bytes_written"]
            return float(1000 * moved / self.backends["cuda"]["ceilings"]["copy_bytes_per_s"])
        return float(result["compute_ms"]["median"])


def print_headline(run: Run) -> int:
    print("| Algorithm | Variant | ms | Of its ceiling | Peer | Peer ms | Ratio |")
    print("|---|---|--:|--:|---|--:|--:|")
    is_slow = False
    for target in TARGETS:
        own, peer = run.milliseconds(target, target.variant), run.milliseconds(target, target.peer)
        if own is None or peer is None:
            print(f"not measured: {target.name} {target.variant}", file=sys.stderr)
            continue
        share = run.results[target.algorithm, target.variant, target.pattern]["share_of_ceiling"]
        if peer / own < target.least_ratio:
            print(f"below {target.least_ratio}: {target.name} {target.variant}", file=sys.stderr)
            is_slow = True
        print(
            f"| {target.name} | {target.variant} | {own:.4g} | {share:.0%} | {target.peer} | {peer:.4g} "
            f"| {peer / own:.3g} |"
        )
    return int(is_slow)


def times_for(goal: Goal, results: list[dict[str, Any]]) -> tuple[float, float] | None:
    """The variant's milliseconds, and the most that it may take."""
    steps = {each["variant"]: each[f"{goal.step}_ms"] for each in results if has_time(each)}
    variants = goal.inputs.variants.split(",")
    if not all(variant in steps for variant in variants):
        return None
    own, *peer = (steps[each]["median"] if goal.step == "compute" else steps[each] for each in variants)
    return own, peer[0] / goal.ratio if peer else goal.ms


def print_goals(folder: Path) -> int:
    saved = {path.stem: results_in(path) for path in folder.iterdir() if path.suffix == ".json"}
    print("| Work | Variant | Step | ms | Goal ms | Verdict |")
    print("|---|---|---|--:|--:|---|")
    verdicts = []
    for goal in GOALS:
        inputs = goal.inputs
        results = saved.get(inputs.name, [])
        if times := times_for(goal, results):
            figures = f"{times[0]:.3g} | {times[1]:.3g}"
            verdicts.append("met" if times[0] <= times[1] else "short")
        else:
            figures = "|"
            faults = [each["status"] for each in results if each["status"] in ("differs", "failed")]
            verdicts.append(faults[0] if faults else NOT_MEASURED)
        work = " ".join([inputs.algorithm, inputs.sizes, inputs.patterns, *inputs.options.split()])
        variants = inputs.variants.replace(",", f", {goal.ratio} times as fast as ")
        print(f"| {work} | {variants} | {goal.step} | {figures} | {verdicts[-1]} |")
    return int(set(verdicts) - {NOT_MEASURED} != {"met"})


def main(words: list[str]) -> int:
    match words:
        case ["goals", folder]:
            return print_goals(Path(folder))
        case [headline, torch]:
            return print_headline(Run(Path(headline), Path(torch)))
    print(__doc__, file=sys.stderr)
    return 2


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (OSError, ValueError, KeyError, TypeError) as error:
        print(f"cannot read the results: {error}", file=sys.stderr)
        sys.exit(2)
