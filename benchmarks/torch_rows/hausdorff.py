"""2^17 points against 2^17 others, both ways: a fused minimum over all pairs for each."""

from collections.abc import Callable

import torch


def farthest_squared(points: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    dx = points[0, :, None] - targets[0]
    dy = points[1, :, None] - targets[1]
    return (dx * dx + dy * dy).amin(dim=1).amax()


def hausdorff(points: torch.Tensor, others: torch.Tensor) -> torch.Tensor:
    return torch.maximum(farthest_squared(points, others), farthest_squared(others, points)).sqrt()


def workload() -> Callable[[], object]:
    points = torch.rand(2, 2**17, device="cuda")
    others = torch.rand(2, 2**17, device="cuda")
    compiled = torch.compile(hausdorff)
    return lambda: compiled(points, others)
