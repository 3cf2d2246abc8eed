#include "algorithms/bfs/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::bfs {

/// Lists are sorted, so the first in-neighbour found is the lowest. Other threads are setting levels
/// meanwhile, hence `peek` and `publish`; but never to the one that is searched for.
__global__ void search_in_lists(Rows in_lists, int level, Span<int> levels, Span<int> parents,
                                Span<int> deepest) {
  const Index node = thread_index();
  if (node >= levels.size || levels[node] != unreached) return;
  const auto [first, end] = in_lists[node];
  for (int entry = first; entry < end; ++entry) {
    const int neighbour = in_lists.indices[entry];
    if (peek(levels[neighbour]) != level) continue;
    publish(levels[node], level + 1);
    parents[node] = neighbour;
    publish(deepest[0], level + 1);
    return;
  }
}

struct Textbook final : BfsJob {
  using BfsJob::BfsJob;

  Buffer<int> deepest = gpu.scratch<int>("deepest level", {1});

  void compute() override {
    start();
    gpu.fill_bytes(deepest.span());
    for (int level = 0; gpu.read(deepest.span()).front() == level; ++level)
      gpu.launch<search_in_lists>(thread_per(nodes), in_lists, level, levels, parents, deepest);
  }
};

Variant textbook() {
  return variant.job<Textbook>(
      {"textbook", "a launch for each level: unreached nodes search their in-lists"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::bfs
