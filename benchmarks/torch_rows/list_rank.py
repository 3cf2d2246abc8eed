"""One shuffled list of 2^24 nodes, by pointer jumping."""

from collections.abc import Callable

import torch

JUMPS = 24


def jump(links: torch.Tensor, ranks: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    return links[links], ranks + ranks[links]


def workload() -> Callable[[], object]:
    nodes = torch.randperm(1 << JUMPS, device="cuda").int()
    first_links = torch.empty_like(nodes)
    first_links[nodes] = torch.cat([nodes[:1], nodes[:-1]])
    numbers = torch.arange(1 << JUMPS, device="cuda").int()
    compiled_jump = torch.compile(jump)

    def work() -> object:
        links, ranks = first_links, (first_links != numbers).int()
        for _ in range(JUMPS):
            links, ranks = compiled_jump(links, ranks)
        return links, ranks

    return work
