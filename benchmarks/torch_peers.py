#!/usr/bin/env python3
"""Prints {ALGORITHM: milliseconds} for PyTorch on the work of `gpuduel compare --preset headline`.

Each file in torch_rows/ is one algorithm. Name some of them to time only those.
"""

import importlib
import json
import statistics
import sys
from collections.abc import Callable
from pathlib import Path

try:
    import torch
except ModuleNotFoundError:
    print("this needs PyTorch with CUDA: pip install torch", file=sys.stderr)
    sys.exit(3)

WARM_UPS = 3
SAMPLES = 15
FLUSH_BYTES = 256 << 20


def median_ms(work: Callable[[], object]) -> float:
    """Times as gpuduel does: warmed up, with a cold cache, by the device's events."""
    flush = torch.zeros(FLUSH_BYTES // 4, device="cuda")
    samples = []
    for _ in range(WARM_UPS + SAMPLES):
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        flush.sum()
        torch.cuda.synchronize()
        start.record()
        work()
        stop.record()
        stop.synchronize()
        samples.append(float(start.elapsed_time(stop)))
    return statistics.median(samples[WARM_UPS:])


def main(wanted: list[str]) -> int:
    files = sorted(Path(__file__).parent.glob("torch_rows/[a-z]*.py"))
    modules = {file.stem.replace("_", "-"): f"torch_rows.{file.stem}" for file in files}
    if unknown := sorted(set(wanted) - set(modules)):
        print(f"no PyTorch peer for {', '.join(unknown)}; there are {', '.join(modules)}", file=sys.stderr)
        return 2
    if not torch.cuda.is_available():
        print("PyTorch sees no CUDA device", file=sys.stderr)
        return 3

    times = {}
    for name in wanted or modules:
        torch.manual_seed(1)
        times[name] = median_ms(importlib.import_module(modules[name]).workload())
        torch.cuda.empty_cache()
    print(json.dumps(times))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
