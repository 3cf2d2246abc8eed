// Helman and JáJá's method (1999). A walker starts at each splitter, and labels the nodes that it passes
// until it meets another's label. That leaves a list of the splitters alone, which is short enough to jump in
// the L2 cache. So each node costs one random access to memory, and not one for each doubling.
#include <bit>

#include "algorithms/list_rank/jumping.cuh"
#include "algorithms/list_rank/splitters.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::list_rank {

/// A label takes the place of a node's link, whose cache line the walker has just loaded. It is a jump back
/// to the splitter's group, so its distance is 0 or less. A root's jump counts as one.
__device__ bool is_label(Jump jump) { return jump.distance <= 0; }

__global__ void label_splitters(Span<const int> links, Span<Jump> jumps) {
  const Index node = thread_index();
  if (node >= links.size) return;
  const auto group = static_cast<int>(node / nodes_per_splitter);
  const Jump first = first_jump(static_cast<int>(node), links[node]);
  jumps[node] = node == splitter_of(group) && !first.has_root() ? Jump{group, 0} : first;
}

/// In a forest, two walkers may meet and both label a node. Either label is right.
__global__ void walk_from_splitters(Span<const int> links, Span<Jump> jumps, Span<Jump> of_groups,
                                    Span<int> gave_up) {
  const auto group = static_cast<int>(thread_index());
  if (group >= of_groups.size) return;
  const Span<std::uint64_t> words = jumps.as<std::uint64_t>();
  const Index start = splitter_of(group);
  Jump walked = start < links.size ? first_jump(static_cast<int>(start), links[start]) : Jump{~0, 0};
  while (!walked.has_root()) {
    const int node = walked.to;
    const auto found = std::bit_cast<Jump>(peek(words[node]));
    if (is_label(found)) {
      walked = walked.then(found);
      break;
    }
    if (walked.distance == longest_walk) {
      publish(gave_up[0], 1);
      walked = {~0, 0};
      break;
    }
    publish(words[node], std::bit_cast<std::uint64_t>(Jump{group, -walked.distance}));
    walked = walked.then(found);
  }
  of_groups[group] = walked;
}

/// A node that no walker passed, such as a leaf, walks on to the next label. It may be caught in a cycle that
/// has none: then it comes back to where it was after the last power of two of steps (Brent, 1980).
__global__ void rank_from_labels(Span<const Jump> jumps, Span<const Jump> of_groups, Ranking ranking,
                                 Span<int> gave_up) {
  const Index node = thread_index();
  if (node >= jumps.size) return;
  Jump found = jumps[node];
  int steps = 0;
  for (Index remembered = node; !is_label(found) && found.to != remembered; found = jumps[found.to]) {
    if (++steps > longest_walk) {
      publish(gave_up[0], 1);
      return;
    }
    if (__popc(steps) == 1) remembered = found.to;
  }
  const Jump walked = Jump{0, steps}.then(found);
  ranking.set(node, is_label(found) && !found.has_root() ? walked.then(of_groups[found.to]) : walked);
}

struct Tuned final : ListRankJob {
  using ListRankJob::ListRankJob;

  Index groups = ceil_div(nodes, nodes_per_splitter);
  Buffer<Jump> of_groups = gpu.scratch<Jump>("jumps of splitters", {groups});
  Buffer<int> gave_up = gpu.scratch<int>("gave up", {1});

  void compute() override {
    // A block lasts as long as its longest walk, so blocks are small.
    const Launch walkers{.blocks = ceil_div(groups, 64), .threads = 64};
    gpu.fill_bytes(gave_up.span());
    gpu.launch<label_splitters>(thread_per(nodes), links, jumps);
    gpu.launch<walk_from_splitters>(walkers, links, jumps, of_groups, gave_up);
    const Span<const Jump> ranked = jump_to_roots(of_groups, spare.span().subspan(0, groups));
    gpu.launch<rank_from_labels>(thread_per(nodes), jumps, ranked, Ranking{ranks, roots}, gave_up);
    if (gpu.read(gave_up.span()).front() != 0) rank_by_jumping();
  }
};

Variant tuned() {
  return variant.job<Tuned>(
      {"tuned", "walkers label the nodes between splitters, and only the splitters jump"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::list_rank
