#include "algorithms/pagerank/job.cuh"
#include "primitives/pairwise_stack.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::pagerank {

__global__ void start_evenly(Walk walk, Span<float> ranks) {
  if (thread_index() < ranks.size) ranks[thread_index()] = walk.uniform;
}

/// What each node sends along every edge, or holds back if it has none.
__global__ void split_ranks(Span<const int> out_starts, Span<const float> ranks, Span<float> sent,
                            Span<float> dangling) {
  const Index node = thread_index();
  if (node >= ranks.size) return;
  const int out_degree = out_starts[node + 1] - out_starts[node];
  sent[node] = ranks[node] * part_per_edge(out_degree);
  dangling[node] = out_degree == 0 ? ranks[node] : 0;
}

__global__ void gather_ranks(Walk walk, Rows in_lists, Span<const float> sent, Span<const float> dangling,
                             Span<float> ranks, Span<float> changes) {
  const Index node = thread_index();
  if (node >= ranks.size) return;
  const auto [first, end] = in_lists[node];
  PairwiseStack brought;
  for (int entry = first; entry < end; ++entry) brought.add(sent[in_lists.indices[entry]]);
  const float rank = walk.next_rank(brought.total(), dangling[0]);
  changes[node] = fabsf(rank - ranks[node]);
  ranks[node] = rank;
}

__global__ void add_pairs(Span<float> terms, Index distance) {
  const Index left = 2 * distance * thread_index();
  if (left + distance < terms.size) terms[left] += terms[left + distance];
}

struct Textbook final : PageRankJob {
  using PageRankJob::PageRankJob;

  Buffer<float> sent = gpu.scratch<float>("rank per edge", {nodes});
  Buffer<float> dangling = gpu.scratch<float>("dangling ranks", {nodes});
  Buffer<float> changes = gpu.scratch<float>("changes", {nodes});

  /// A launch for each level of the tree. The total ends up in the first term.
  Span<const float> add_up(Span<float> terms) {
    for (Index distance = 1; distance < nodes; distance *= 2)
      gpu.launch<add_pairs>(thread_per(ceil_div(nodes, 2 * distance)), terms, distance);
    return terms.subspan(0, 1);
  }

  void compute() override {
    gpu.launch<start_evenly>(thread_per(nodes), walk, ranks);
    repeat([&] {
      gpu.launch<split_ranks>(thread_per(nodes), out_starts, ranks, sent, dangling);
      gpu.launch<gather_ranks>(thread_per(nodes), walk, in_lists, sent, add_up(dangling), ranks, changes);
      return add_up(changes);
    });
  }
};

Variant textbook() {
  return variant.job<Textbook>({"textbook", "a thread for each node adds up its in-list"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::pagerank
