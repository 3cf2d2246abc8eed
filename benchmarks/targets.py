#!/usr/bin/env python3
"""Prints the headline ratios of one run, as Markdown.

Usage: targets.py HEADLINE.json TORCH.json

The first file is from `gpuduel compare --preset headline --save`, and the second from torch_peers.py on the
same card. The exit code is 1 if a measured row falls below the least ratio that is expected of it.
"""

import json
import sys
from pathlib import Path
from typing import Any, NamedTuple

TORCH = "PyTorch"
COPY = "copy"
GOAL = "goal"
OWN_SPMV = "spmv, as often"
PAGERANK_ITERATIONS = 20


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
        if result is None or result["status"] not in ("identical", "within-bound", "consistent"):
            return None
        if who == COPY:
            moved = result["work"]["bytes_read"] + result["work"]["bytes_written"]
            return float(1000 * moved / self.backends["cuda"]["ceilings"]["copy_bytes_per_s"])
        return float(result["compute_ms"]["median"])


def main(run: Run) -> int:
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


if __name__ == "__main__":
    if len(sys.argv) != 3:
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    try:
        saved_run = Run(Path(sys.argv[1]), Path(sys.argv[2]))
    except (OSError, ValueError, KeyError, TypeError) as error:
        print(f"cannot read the results: {error}", file=sys.stderr)
        sys.exit(2)
    sys.exit(main(saved_run))
