"""Twenty iterations on an R-MAT graph of 2^22 nodes. Its edges are drawn as gpuduel's are, but are others."""

from collections.abc import Callable

import torch

LEVELS = 22
NODES = 1 << LEVELS
DAMPING = 0.85


def rmat_matrix() -> torch.Tensor:
    limits = torch.tensor([0.57, 0.76, 0.95], device="cuda")
    rows = columns = torch.zeros(16 * NODES, dtype=torch.int64, device="cuda")
    for _ in range(LEVELS):
        quarters = torch.bucketize(torch.rand(16 * NODES, device="cuda"), limits)
        rows, columns = 2 * rows + quarters // 2, 2 * columns + quarters % 2
    edges = torch.cat([rows * NODES + columns, columns * NODES + rows]).unique()
    starts = torch.searchsorted(edges, NODES * torch.arange(NODES + 1, device="cuda"))
    ones = torch.ones(len(edges), device="cuda")
    return torch.sparse_csr_tensor(starts.int(), (edges % NODES).int(), ones, (NODES, NODES))


def workload() -> Callable[[], object]:
    matrix = rmat_matrix()
    degrees = matrix.crow_indices().diff()
    is_dangling = (degrees == 0).float()
    inverses = 1 / degrees.clamp(min=1)

    def work() -> object:
        ranks = torch.full((NODES,), 1 / NODES, device="cuda")
        changes = []
        for _ in range(20):
            from_jumps = (DAMPING * ranks.dot(is_dangling) + 1 - DAMPING) / NODES
            earlier, ranks = ranks, DAMPING * (matrix @ (ranks * inverses)) + from_jumps
            changes.append(torch.dist(ranks, earlier, 1))
        return ranks, changes

    return work
