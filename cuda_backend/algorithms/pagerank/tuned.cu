// An iteration is a segmented sum, and then one pass over the nodes that does everything else.
#include "algorithms/pagerank/job.cuh"
#include "primitives/segmented_sum.cuh"
#include "primitives/tree_reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::pagerank {

struct Iteration {
  Span<const int> out_starts;
  Span<const float> brought;
  Span<float> ranks;
  Span<float> sent;
  // One sum for each block of nodes.
  Span<float> dangling;
  Span<float> changes;
};

/// Replaces the ranks, and prepares the next iteration. Without a `dangling` total it sets the first ranks.
__global__ void replace_ranks(Walk walk, Iteration arrays, Span<const float> dangling) {
  const Index node = thread_index();
  float held_back = 0;
  float change = 0;
  if (node < arrays.ranks.size) {
    const int out_degree = arrays.out_starts[node + 1] - arrays.out_starts[node];
    float rank = walk.uniform;
    if (dangling.size > 0) {
      rank = walk.next_rank(arrays.brought[node], dangling[0]);
      change = fabsf(rank - arrays.ranks[node]);
    }
    arrays.ranks[node] = rank;
    arrays.sent[node] = rank * part_per_edge(out_degree);
    if (out_degree == 0) held_back = rank;
  }
  held_back = reduce_block(Sum<float>{}, held_back);
  __syncthreads();
  change = reduce_block(Sum<float>{}, change);
  if (threadIdx.x > 0) return;
  arrays.dangling[blockIdx.x] = held_back;
  arrays.changes[blockIdx.x] = change;
}

struct Tuned final : PageRankJob {
  using PageRankJob::PageRankJob;

  Launch each_node = thread_per(nodes);
  Buffer<float> brought = gpu.scratch<float>("rank brought", {nodes});
  Buffer<float> sent = gpu.scratch<float>("rank per edge", {nodes});
  Buffer<float> dangling = gpu.scratch<float>("dangling ranks", {each_node.blocks.x});
  Buffer<float> changes = gpu.scratch<float>("changes", {each_node.blocks.x});
  SegmentedSum<false> in_list_sums{gpu, shapes.in_lists()};
  TreeReduction<Sum<float>> total{gpu, each_node.blocks.x};

  void compute() override {
    const Iteration arrays{out_starts, brought, ranks, sent, dangling, changes};
    gpu.launch<replace_ranks>(each_node, walk, arrays, Span<const float>{});
    repeat([&] {
      in_list_sums.run(in_lists, {}, sent, brought);
      gpu.launch<replace_ranks>(each_node, walk, arrays, total.run(dangling));
      return total.run(changes);
    });
  }
};

Variant tuned() {
  return variant.job<Tuned>({"tuned", "merge path over the in-lists, then one pass over the nodes"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::pagerank
