"""8192 x 8192 cells: a cumulative sum down the columns, and one along the rows."""

from collections.abc import Callable

import torch


def workload() -> Callable[[], object]:
    grid = torch.rand(8192, 8192, device="cuda")
    return lambda: grid.cumsum(0).cumsum(1)
