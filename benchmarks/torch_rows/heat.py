"""8192 x 8192 cells, 256 steps, insulated edges: one fused kernel a step."""

from collections.abc import Callable

import torch


def step(grid: torch.Tensor) -> torch.Tensor:
    padded = torch.nn.functional.pad(grid[None], (1, 1, 1, 1), mode="replicate")[0]
    dx = (padded[1:-1, 2:] + padded[1:-1, :-2]) - 2 * grid
    dy = (padded[2:, 1:-1] + padded[:-2, 1:-1]) - 2 * grid
    return (grid + 0.2 * dx) + 0.2 * dy


def workload() -> Callable[[], object]:
    start = torch.rand(8192, 8192, device="cuda")
    compiled = torch.compile(step)

    def work() -> torch.Tensor:
        grid = start
        for _ in range(256):
            grid = compiled(grid)
        return grid

    return work
