// The graph, the order of its nodes and the result, which both variants share.
#pragma once

#include <gpuduel/algorithms/colour.hpp>

#include "core/plain_job.hpp"
#include "numerics/philox.hpp"
#include "primitives/sparse_rows.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::colour {

inline constexpr int uncoloured = -1;

/// The order in which a serial program would colour the nodes.
struct Turns {
  Span<const std::uint64_t> keys;

  __device__ bool is_before(int a, int b) const {
    const std::uint64_t of_a = keys[a];
    const std::uint64_t of_b = keys[b];
    return of_a == of_b ? a < b : of_a < of_b;
  }
};

__global__ void draw_keys(Rows neighbours, Colouring::Order order, std::uint64_t seed,
                          Span<std::uint64_t> keys) {
  const Index node = thread_index();
  if (node >= keys.size) return;
  const std::uint32_t degree = order == Colouring::Order::degree ? neighbours[node].length() : 0;
  keys[node] = std::uint64_t{~degree} << 32 | philox({static_cast<std::uint32_t>(node), 0, 0, 0}, seed)[0];
}

struct ColourJob : PlainJob<Colouring, Workspace> {
  using PlainJob::PlainJob;

  Index nodes = shapes.graph.rows();
  RowBuffers neighbours{gpu, "neighbours", shapes.neighbours()};
  Buffer<std::uint64_t> keys = gpu.scratch<std::uint64_t>("keys", {nodes});
  Buffer<int> colours = gpu.output<int>("colours", {nodes});
  Buffer<int> count = gpu.output<int>("count", {1});
  Array<std::int64_t> ids;

  void upload(const Input& input) final {
    neighbours.upload(input.neighbours());
    ids = input.graph.ids();
  }

  /// Leaves every node uncoloured.
  Turns start() {
    gpu.fill_bytes(colours.span(), 0xff);
    gpu.fill_bytes(count.span());
    gpu.launch<draw_keys>(thread_per(nodes), neighbours, shapes.order, shapes.seed, keys);
    return {keys};
  }

  Output download() final {
    return {.colours = colours.download(), .count = count.download()[0], .ids = ids};
  }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::colour
