"""2048 x 2048 cells and 4,096 sites: a fused argmin over all sites."""

from collections.abc import Callable

import torch


def nearest(centres: torch.Tensor, xs: torch.Tensor, ys: torch.Tensor) -> torch.Tensor:
    dx = centres[None, :, None] - xs
    dy = centres[:, None, None] - ys
    return (dx * dx + dy * dy).argmin(dim=2)


def workload() -> Callable[[], object]:
    centres = (torch.arange(2048, device="cuda") + 0.5) / 2048
    xs, ys = torch.rand(2, 4096, device="cuda")
    compiled = torch.compile(nearest)
    return lambda: compiled(centres, xs, ys)
