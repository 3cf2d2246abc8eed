"""2^20 rows, 100 sweeps: only the thetas and their two sums, which leaves PyTorch less to do than gpuduel."""

from collections.abc import Callable

import torch


def workload() -> Callable[[], object]:
    alpha, beta = 2.0, 1.5
    exposures = 1 + 9 * torch.rand(1 << 20, device="cuda")
    counts = torch.poisson(exposures * torch._standard_gamma(torch.full_like(exposures, alpha)) / beta)

    def sweep() -> tuple[torch.Tensor, torch.Tensor]:
        thetas = torch._standard_gamma(counts + alpha) / (exposures + beta)
        return thetas.sum(), thetas.log().sum()

    return lambda: [sweep() for _ in range(100)]
