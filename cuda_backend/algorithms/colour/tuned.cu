// Each node counts its earlier neighbours. When one of them picks a colour, it marks that as taken and counts
// the node down; at zero the node joins the next frontier. So each edge is handled once, and not in every
// round.
//
// In a mesh even that is too slow, since each round reads a little of every cache line. So nodes with few
// neighbours first simply watch them for a while, and the queue gets only those that are left.
#include <algorithm>

#include "algorithms/colour/job.cuh"
#include "primitives/reduction.cuh"
#include "primitives/resident_blocks.cuh"
#include "primitives/traversal.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::colour {

inline constexpr int most_watched = 8;
/// A neighbour's block may not have started, so a node must give up.
inline constexpr int most_looks = 24;

__global__ void __launch_bounds__(256, resident_blocks(256, 8))
    watch_neighbours(Rows neighbours, Turns turns, Span<int> colours) {
  constexpr int nobody = -1;
  const auto node = static_cast<int>(thread_index());
  const bool is_node = node < neighbours.count();
  const Row list = is_node ? neighbours[node] : Row{};
  bool is_waiting = is_node && list.length() <= most_watched;

  int awaited[most_watched];
#pragma unroll
  for (int i = 0; i < most_watched; ++i)
    awaited[i] = is_waiting && i < list.length() ? neighbours.indices[list.first + i] : nobody;
#pragma unroll
  for (int& neighbour : awaited) {
    if (neighbour != nobody && !turns.is_before(neighbour, node)) neighbour = nobody;
  }

  // The lanes leave together, so none puts off its store until the others are done.
  unsigned taken = 0;
  for (int look = 0; look < most_looks && __any_sync(all_lanes, is_waiting ? 1 : 0); ++look) {
    int seen[most_watched];
#pragma unroll
    for (int i = 0; i < most_watched; ++i)
      seen[i] = awaited[i] == nobody ? uncoloured : peek(colours[awaited[i]]);
    bool is_ready = is_waiting;
#pragma unroll
    for (int i = 0; i < most_watched; ++i) {
      if (seen[i] != uncoloured) {
        taken |= 1U << seen[i];
        awaited[i] = nobody;
      }
      is_ready = is_ready && awaited[i] == nobody;
    }
    if (is_ready) {
      publish(colours[node], __ffs(static_cast<int>(~taken)) - 1);
      is_waiting = false;
    }
  }
}

/// A bit for each colour that a node could get, which is one more than it has neighbours.
struct TakenColours {
  Span<unsigned> words;

  __device__ Span<unsigned> of(int node, Row list) const {
    return words.subspan(Index{node} + list.first / 32, list.length() / 32 + 1);
  }

  __device__ void mark(int node, Row list, int colour) const {
    if (colour <= list.length()) atomicOr(&of(node, list)[colour / 32], 1U << colour % 32);
  }

  __device__ int lowest_free(int node, Row list) const {
    const Span<unsigned> bits = of(node, list);
    int word = 0;
    while (bits[word] == ~0U) ++word;
    return 32 * word + __ffs(static_cast<int>(~bits[word])) - 1;
  }
};

struct Countdowns {
  Rows neighbours;
  Span<int> colours;
  /// How many earlier neighbours are still uncoloured.
  Span<int> awaited;
  TakenColours taken;
};

struct IsUncoloured : Countdowns {
  __device__ bool operator()(int node) const { return colours[node] == uncoloured; }
};

struct CountEarlier : Countdowns {
  Turns turns;

  __device__ void operator()(Edge edge) const {
    if (!turns.is_before(edge.to, edge.from)) return;
    if (colours[edge.to] == uncoloured) {
      atomicAdd(&awaited[edge.from], 1);
    } else {
      taken.mark(edge.from, neighbours[edge.from], colours[edge.to]);
    }
  }
};

struct IsReady : Countdowns {
  __device__ bool operator()(int node) const { return colours[node] == uncoloured && awaited[node] == 0; }
};

/// Every edge of a ready node works out the same colour, and the first stores it.
struct CountDown : Countdowns {
  __device__ bool operator()(Edge edge, Row their_list, int) const {
    const bool is_later = peek(awaited[edge.to]) > 0;  // It awaits this edge, at least.
    const Row list = neighbours[edge.from];
    const int colour = taken.lowest_free(edge.from, list);
    if (edge.entry == list.first) colours[edge.from] = colour;
    if (!is_later) return false;
    taken.mark(edge.to, their_list, colour);
    return atomicSub(&awaited[edge.to], 1) == 1;
  }
};

__global__ void count_colours(Span<const int> colours, Span<int> count) {
  int highest = 0;
#pragma unroll 8
  for (Index node = thread_index(); node < colours.size; node += thread_count())
    highest = max(highest, colours[node]);
  highest = reduce_warp([](int a, int b) { return max(a, b); }, highest);
  if (lane_index() == 0) atomicMax(&count[0], highest + 1);
}

struct Tuned final : ColourJob {
  using ColourJob::ColourJob;

  Buffer<int> awaited = gpu.scratch<int>("countdowns", {nodes});
  Buffer<unsigned> taken =
      gpu.scratch<unsigned>("taken colours", {nodes + shapes.neighbours().entries() / 32});
  Traversal traversal{gpu, shapes.neighbours()};

  void compute() override {
    const Turns turns = start();
    gpu.launch<watch_neighbours>(thread_per(nodes), neighbours, turns, colours);

    const Countdowns countdowns{neighbours, colours, awaited, {taken}};
    gpu.fill_bytes(awaited.span());
    gpu.fill_bytes(taken.span());
    traversal.start_from(neighbours, IsUncoloured{countdowns});
    traversal.visit(CountEarlier{countdowns, turns});
    traversal.start_from(neighbours, IsReady{countdowns});
    traversal.run(CountDown{countdowns});

    gpu.launch<count_colours>(thread_per(std::min<Index>(nodes, 2048 * gpu.multiprocessors())), colours,
                              count);
  }
};

Variant tuned() {
  return variant.job<Tuned>(
      {"tuned", "atomic countdowns feed a queue; nodes of low degree watch their neighbours first"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::colour
