// Beamer, Asanović and Patterson's search (2012). A small frontier pushes along its out-edges. With a large
// one it is cheaper that the unreached nodes pull, since each can stop at the first parent that it finds.
#pragma once

#include <optional>

#include "algorithms/bfs/job.cuh"
#include "primitives/traversal.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::bfs {

/// Without its sign, `unreached` is above every level and node. Returns what was there.
__device__ inline unsigned lower(int& slot, int value) {
  return atomicMin(reinterpret_cast<unsigned*>(&slot), static_cast<unsigned>(value));
}

struct IsSource {
  int source;

  __device__ bool operator()(int node) const { return node == source; }
};

/// The first edge to arrive queues the node, and all that arrive in that round compete to be its parent.
struct Push {
  int first_level;
  Span<int> levels;
  Span<int> parents;

  __device__ bool operator()(Edge edge, Row, int round) const {
    const int level = first_level + round + 1;
    const unsigned before = lower(levels[edge.to], level);
    if (before >= static_cast<unsigned>(level)) lower(parents[edge.to], edge.from);
    return static_cast<int>(before) == unreached;
  }
};

/// As much of an in-list as one thread searches.
inline constexpr int short_search = 32;

/// Pulling sets only parents, so the levels hold still and those of the hubs can stay in each L1 cache.
__global__ void pull_parents(Rows in_lists, int level, Span<const int> levels, Span<int> parents) {
  const Index node = thread_index();
  if (node >= parents.size || parents[node] != unreached) return;
  const auto [first, end] = in_lists[node];
  for (int entry = first; entry < min(end, first + short_search); ++entry) {
    const int neighbour = in_lists.indices[entry];
    if (levels[neighbour] != level) continue;
    parents[node] = neighbour;
    return;
  }
}

struct HasMoreToSearch {
  Rows in_lists;
  Span<const int> parents;

  __device__ bool operator()(int node) const {
    return parents[node] == unreached && in_lists[node].length() > short_search;
  }
};

/// For those longer lists, a thread for each edge.
struct Pull {
  int level;
  Span<const int> levels;
  Span<int> parents;

  __device__ void operator()(Edge edge) const {
    if (levels[edge.to] == level) lower(parents[edge.from], edge.to);
  }
};

/// Gives a level to each node that has just pulled a parent, and chooses it for the frontier.
struct TakesLevel {
  int level;
  Span<int> levels;
  Span<const int> parents;

  __device__ bool operator()(int node) const {
    const bool is_new = levels[node] == unreached && parents[node] != unreached;
    if (is_new) levels[node] = level;
    return is_new;
  }
};

enum class Direction { push, pull, either };

template <Direction direction>
struct PushOrPull final : BfsJob {
  PushOrPull(Workspace& workspace, const Input& input) : BfsJob(workspace, input) {
    if (!shapes.out_lists().is_symmetric()) own_out_lists.emplace(gpu, "out-lists", shapes.out_lists());
  }

  std::optional<RowBuffers> own_out_lists;
  Traversal traversal{gpu, shapes.out_lists()};

  void upload(const Input& input) override {
    BfsJob::upload(input);
    if (own_out_lists) own_out_lists->upload(input.out_lists());
  }

  /// A pull may read the whole graph, so it needs a 32nd of that in the frontier. Then there are 32 at most.
  int most_pushed_edges() const {
    if (direction == Direction::either) return static_cast<int>((nodes + shapes.out_lists().entries()) / 32);
    return direction == Direction::push ? INT_MAX : 0;
  }

  void compute() override {
    const Rows out_lists = own_out_lists ? *own_out_lists : in_lists;
    start();
    traversal.start_from(out_lists, IsSource{shapes.source});
    for (int level = 0;; ++level) {
      traversal.run(Push{level, levels, parents}, most_pushed_edges());
      const Traversal::Stop stop = traversal.stop();
      if (stop.edges == 0) return;
      level += stop.rounds;

      gpu.launch<pull_parents>(thread_per(nodes), in_lists, level, levels, parents);
      traversal.start_from(in_lists, HasMoreToSearch{in_lists, parents});
      traversal.visit(Pull{level, levels, parents});
      traversal.start_from(out_lists, TakesLevel{level + 1, levels, parents});
    }
  }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::bfs
