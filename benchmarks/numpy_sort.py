#!/usr/bin/env python3
"""Times a sort of NumPy floats by gpuduel and by PyTorch, from host memory to host memory, and compares them.

It exits with 1 if a result differs from NumPy's, or if gpuduel is not three times as fast.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray

import gpuduel

Keys = NDArray[np.float32]

SAMPLES = 9
TARGET = 3


def median_ms(name: str, sort: Callable[[], Keys], expected: Keys) -> float:
    """The first call opens the device, so it is shown apart."""
    times = []
    for _ in range(1 + SAMPLES):
        start = time.perf_counter()
        result = sort()
        times.append(1000 * (time.perf_counter() - start))
        if not np.array_equal(result, expected):
            sys.exit(f"{name}'s result differs from NumPy's")
        del result  # Or the next sample would pay for freeing it.
    first, *later = times
    median = statistics.median(later)
    print(f"{name:8} {median:8.1f} ms, from {min(later):.1f} to {max(later):.1f}; {first:.0f} ms at first")
    return median


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=2**26, help="how many floats (default 2^26)")
    parser.add_argument("--on", default="cuda", help="gpuduel's variant (default cuda)")
    parser.add_argument("--torch-on", default="cuda", help="PyTorch's device (default cuda)")
    options = parser.parse_args()

    keys = np.random.default_rng(1).standard_normal(options.size, np.float32)
    expected = np.sort(keys)
    ours = median_ms("gpuduel", lambda: gpuduel.run("sort", keys, on=options.on)["keys"], expected)
    theirs = median_ms(
        "PyTorch", lambda: torch.from_numpy(keys).to(options.torch_on).sort().values.cpu().numpy(), expected
    )
    print(f"The results are equal. gpuduel is {theirs / ours:.2f} times as fast; the target is {TARGET}.")
    return 0 if theirs / ours >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
