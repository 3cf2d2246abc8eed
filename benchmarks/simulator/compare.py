#!/usr/bin/env python3
"""Compares the simulator with NVIDIA's own tools, and prints Markdown tables.

  counts    its counts for lessons.cu beside Nsight Compute's; needs a GPU, nvcc and ncu
  races     its verdicts on races.cu beside racecheck's; needs a GPU, nvcc and compute-sanitizer
  slowdown  how much longer kernels take when they are checked or counted; needs no GPU

The exit code is 1 if there is a difference that docs/checking.md does not explain, and 2 if a tool failed.
"""

import argparse
import csv
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent

COUNTERS = {
    "global_load_requests": "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "global_load_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "global_store_requests": "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
    "global_store_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "shared_load_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
    "shared_store_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
}
ACTIVE_LANES = "smsp__thread_inst_executed_pred_on_per_inst_executed.ratio"

KNOWN_COUNT_DIFFERENCES = {
    ("multiply_tiles<0>", "shared_load_wavefronts"): "nvcc merges four neighbouring loads into one",
}
KNOWN_VERDICT_DIFFERENCES = {
    "count_before_clearing": "racecheck misses a plain store that races with an atomic",
}


class ToolError(Exception):
    pass


def run(words: list[str | Path], good_codes: tuple[int, ...] = (0,)) -> str:
    try:
        done = subprocess.run(words, capture_output=True, text=True, check=False, timeout=300)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ToolError(str(error)) from error
    if done.returncode not in good_codes:
        raise ToolError(f"{words[0]} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(row) + " |")
    print()


class Comparison:
    def __init__(self, gpuduel: str, scratch: Path) -> None:
        self.gpuduel = gpuduel
        self.scratch = scratch

    def simulate(self, source: str, *options: str) -> dict[str, Any]:
        report = self.scratch / f"{source}.json"
        run([self.gpuduel, "sim", HERE / source, "--report", report, *options], good_codes=(0, 1))
        findings: dict[str, Any] = json.loads(report.read_text())
        return findings

    def build(self, source: str) -> Path:
        program = self.scratch / Path(source).stem
        run(["nvcc", "-std=c++20", "-arch=native", "-lineinfo", HERE / source, "-o", program])
        return program

    def profile(self, source: str) -> list[dict[str, str]]:
        """A row for each launch, in order."""
        metrics = ",".join([*COUNTERS.values(), ACTIVE_LANES])
        options = ["--csv", "--page", "raw", "--print-units", "base", "--clock-control", "none"]
        printed = run(["ncu", *options, "--metrics", metrics, self.build(source)])
        rows = csv.DictReader(line for line in printed.splitlines() if line.startswith('"'))
        return [row for row in rows if row["ID"]]

    def counts(self) -> bool:
        simulated = self.simulate("lessons.cu", "--profile")["launches"]
        measured = self.profile("lessons.cu")
        if len(simulated) != len(measured) or not measured:
            raise ToolError(f"the simulator saw {len(simulated)} launches, and ncu {len(measured)}")
        rows = []
        equal = unexplained = 0
        for ours, theirs in zip(simulated, measured, strict=True):
            real = {key: round(float(theirs[metric].replace(",", ""))) for key, metric in COUNTERS.items()}
            reasons = [
                KNOWN_COUNT_DIFFERENCES.get((ours["kernel"], key)) for key in real if ours[key] != real[key]
            ]
            equal += not reasons
            unexplained += None in reasons
            cells = [
                str(real[key]) if ours[key] == real[key] else f"**{ours[key]} / {real[key]}**" for key in real
            ]
            lanes = f"{ours['active_lanes']:.1f} / {float(theirs[ACTIVE_LANES]):.1f}"
            name = theirs["Kernel Name"].removeprefix("void ").partition("(")[0]
            rows.append(
                [f"`{name}`", *cells, lanes, "; ".join(reason or "unexplained" for reason in reasons)]
            )
        print("Where two numbers are given, they are the simulator's / Nsight Compute's.\n")
        print_table(
            ["Kernel", *(key.replace("_", " ") for key in COUNTERS), "active lanes", "Difference"], rows
        )
        print(f"All six counts are equal in {equal} of {len(rows)} launches.\n")
        return unexplained == 0

    def races(self) -> bool:
        faults = self.simulate("races.cu")["faults"]
        options = ["--tool", "racecheck", "--print-limit", "0"]
        printed = run(["compute-sanitizer", *options, self.build("races.cu")], good_codes=(0, 1))
        if "RACECHECK SUMMARY" not in printed or "Race reported" not in printed:
            raise ToolError(f"racecheck did not run:\n{printed}")
        rows = []
        equal = unexplained = 0
        for kernel in re.findall(r"__global__ void (\w+)", (HERE / "races.cu").read_text()):
            ours = any(
                each["kind"] == "race" and each["message"].startswith(f"kernel {kernel}:") for each in faults
            )
            theirs = re.search(rf"\b{kernel}\b", printed) is not None
            equal += ours == theirs
            reason = "" if ours == theirs else KNOWN_VERDICT_DIFFERENCES.get(kernel, "unexplained")
            unexplained += reason == "unexplained"
            rows.append([f"`{kernel}`", *("race" if races else "clean" for races in (ours, theirs)), reason])
        print_table(["Kernel", "Simulator", "racecheck", "Difference"], rows)
        print(f"The verdicts are equal for {equal} of {len(rows)} kernels.\n")
        return unexplained == 0

    def slowdown(self) -> bool:
        def times(*options: str) -> dict[str, float]:
            printed = run([self.gpuduel, "sim", HERE / "lessons.cu", *options, "--", "large"])
            return {name: float(time) for name, time in map(str.split, printed.splitlines())}

        plain, checked, counted = times("--no-check"), times(), times("--profile")
        rows = [
            [f"`{name}`", f"{time:.2f}", f"{checked[name] / time:.1f}", f"{counted[name] / time:.1f}"]
            for name, time in plain.items()
        ]
        print_table(["Kernel", "Plain, ms", "Checked, times as long", "Checked and counted"], rows)
        return True


def main() -> int:
    parts = {"counts": Comparison.counts, "races": Comparison.races, "slowdown": Comparison.slowdown}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("gpuduel", help="the program")
    parser.add_argument("parts", nargs="+", choices=parts)
    arguments = parser.parse_args()
    status = 0
    with tempfile.TemporaryDirectory() as scratch:
        comparison = Comparison(arguments.gpuduel, Path(scratch))
        for part in arguments.parts:
            try:
                status = max(status, 0 if parts[part](comparison) else 1)
            except ToolError as error:
                print(f"{part}: {error}", file=sys.stderr)
                status = 2
    return status


if __name__ == "__main__":
    sys.exit(main())
