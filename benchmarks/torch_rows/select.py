"""The median of 2^26 floats."""

from collections.abc import Callable

import torch


def workload() -> Callable[[], object]:
    values = torch.rand(2**26, device="cuda")
    return lambda: torch.median(values)
