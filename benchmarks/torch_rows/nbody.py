"""2^17 bodies in the plane: a fused sum over all pairs, which takes as long wherever they lie."""

from collections.abc import Callable

import torch


def field(bodies: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    x, y, masses = bodies
    dx = x - x[:, None]
    dy = y - y[:, None]
    weights = masses / (dx * dx + dy * dy).clamp(min=2**-50)
    return (weights * dx).sum(dim=1), (weights * dy).sum(dim=1)


def workload() -> Callable[[], object]:
    bodies = torch.rand(3, 2**17, device="cuda")
    compiled = torch.compile(field)
    return lambda: compiled(bodies)
