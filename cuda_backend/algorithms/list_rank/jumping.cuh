// Wyllie's pointer jumping (1979): each node takes over its target's link, which doubles its reach.
#pragma once

#include <utility>

#include <gpuduel/algorithms/list_rank.hpp>
#include <gpuduel/cuda.cuh>

#include "core/plain_job.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::list_rank {

/// A node is `distance` further from its root than the node `to` is.
struct alignas(8) Jump {
  /// Once the root is known, ~root, which is negative.
  int to;
  int distance;

  __device__ bool has_root() const { return to < 0; }

  /// Round a cycle the distance grows without end, so it is added without a sign, and may wrap.
  __device__ Jump then(Jump next) const {
    return {next.to,
            static_cast<int>(static_cast<unsigned>(distance) + static_cast<unsigned>(next.distance))};
  }
};

__device__ inline Jump first_jump(int node, int link) {
  return link < 0 || link == node ? Jump{~node, 0} : Jump{link, 1};
}

struct Ranking {
  Span<int> ranks;
  Span<int> roots;

  __device__ void set(Index node, Jump last) const {
    ranks[node] = last.has_root() ? last.distance : -1;
    roots[node] = last.has_root() ? ~last.to : -1;
  }
};

__global__ void start_jumps(Span<const int> links, Span<Jump> jumps) {
  const Index node = thread_index();
  if (node < links.size) jumps[node] = first_jump(static_cast<int>(node), links[node]);
}

__global__ void double_jumps(Span<const Jump> before, Span<Jump> after) {
  const Index node = thread_index();
  if (node >= before.size) return;
  const Jump jump = before[node];
  after[node] = jump.has_root() ? jump : jump.then(before[jump.to]);
}

__global__ void read_ranks(Span<const Jump> jumps, Ranking ranking) {
  if (thread_index() < jumps.size) ranking.set(thread_index(), jumps[thread_index()]);
}

struct ListRankJob : PlainJob<ListRank, Workspace> {
  using PlainJob::PlainJob;

  Index nodes = shapes.links.size();
  Buffer<int> links = gpu.input<int>("links", {nodes});
  Buffer<Jump> jumps = gpu.scratch<Jump>("jumps", {nodes});
  Buffer<Jump> spare = gpu.scratch<Jump>("spare jumps", {nodes});
  Buffer<int> ranks = gpu.output<int>("ranks", {nodes});
  Buffer<int> roots = gpu.output<int>("roots", {nodes});

  void upload(const Input& input) final { links.upload(input.links); }

  /// Returns whichever of the two holds the result. A jump that has no root by then leads into a cycle.
  Span<const Jump> jump_to_roots(Span<Jump> before, Span<Jump> after) {
    for (Index reach = 1; reach < before.size; reach *= 2) {
      gpu.launch<double_jumps>(thread_per(before.size), before, after);
      std::swap(before, after);
    }
    return before;
  }

  void rank_by_jumping() {
    gpu.launch<start_jumps>(thread_per(nodes), links, jumps);
    gpu.launch<read_ranks>(thread_per(nodes), jump_to_roots(jumps, spare), Ranking{ranks, roots});
  }

  Output download() final { return {.ranks = ranks.download(), .roots = roots.download()}; }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::list_rank
