"""2^26 values, the taps 1, 3, 1, and zeros past the ends."""

from collections.abc import Callable

import torch


def workload() -> Callable[[], object]:
    values = torch.rand(1, 1, 2**26, device="cuda")
    taps = torch.tensor([[[1.0, 3.0, 1.0]]], device="cuda")
    return lambda: torch.nn.functional.conv1d(values, taps, padding=1)
