"""2^22 points of 16 columns, 64 given centres, ten steps and the labels of the last centres."""

from collections.abc import Callable

import torch


def assign(points: torch.Tensor, centres: torch.Tensor) -> torch.Tensor:
    return ((points[:, None, :] - centres[None, :, :]) ** 2).sum(-1).argmin(-1)


def step(points: torch.Tensor, centres: torch.Tensor) -> torch.Tensor:
    labels = assign(points, centres)
    sums = torch.zeros_like(centres).index_add(0, labels, points)
    sizes = torch.zeros_like(centres[:, :1]).index_add(0, labels, torch.ones_like(points[:, :1]))
    return torch.where(sizes > 0, sums / sizes, centres)


def workload() -> Callable[[], object]:
    points = torch.rand(1 << 22, 16, device="cuda")
    start = torch.rand(64, 16, device="cuda")
    compiled_step, compiled_assign = torch.compile(step), torch.compile(assign)

    def work() -> object:
        centres = start
        for _ in range(10):
            centres = compiled_step(points, centres)
        return compiled_assign(points, centres)

    return work
