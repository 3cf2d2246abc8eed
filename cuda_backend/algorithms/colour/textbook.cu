// Jones and Plassmann (1993): in each round, a node picks its colour if all its earlier neighbours have.
#include <utility>

#include "algorithms/colour/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::colour {

/// The lowest colour that no earlier neighbour has, searched 32 at a time; or none, while one of them has
/// none.
__device__ int pick(Rows neighbours, Turns turns, Span<const int> colours, int node) {
  const auto [first, end] = neighbours[node];
  for (int lowest = 0;; lowest += 32) {
    unsigned taken = 0;
    for (int entry = first; entry < end; ++entry) {
      const int neighbour = neighbours.indices[entry];
      if (!turns.is_before(neighbour, node)) continue;
      const int colour = colours[neighbour];
      if (colour == uncoloured) return uncoloured;
      if (colour >= lowest && colour < lowest + 32) taken |= 1U << (colour - lowest);
    }
    if (taken != ~0U) return lowest + __ffs(static_cast<int>(~taken)) - 1;
  }
}

__global__ void pick_colours(Rows neighbours, Turns turns, Span<const int> before, Span<int> after,
                             Span<int> count, Span<int> any_left) {
  const Index node = thread_index();
  if (node >= before.size) return;
  int colour = before[node];
  if (colour == uncoloured) colour = pick(neighbours, turns, before, static_cast<int>(node));
  after[node] = colour;
  if (colour == uncoloured) publish(any_left[0], 1);
  if (colour != before[node] && colour >= peek(count[0])) atomicMax(&count[0], colour + 1);
}

struct Textbook final : ColourJob {
  using ColourJob::ColourJob;

  Buffer<int> spare = gpu.scratch<int>("spare colours", {nodes});
  Buffer<int> any_left = gpu.scratch<int>("any left", {1});

  void compute() override {
    const Turns turns = start();
    Span<int> before = colours;
    Span<int> after = spare;
    do {
      gpu.fill_bytes(any_left.span());
      gpu.launch<pick_colours>(thread_per(nodes), neighbours, turns, before, after, count, any_left);
      std::swap(before, after);
    } while (gpu.read(any_left.span()).front() != 0);
    if (before.data != colours.data()) gpu.copy(colours.span(), before);
  }
};

Variant textbook() {
  return variant.job<Textbook>(
      {"textbook", "a launch for each round: a node picks once its earlier neighbours have"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::colour
