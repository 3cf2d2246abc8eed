// Shared tiles, with 4 x 4 entries in each thread's registers: it uses each value that it loads four times.
#pragma once

#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/matmul/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul {

/// A block has 16 x 16 threads, and each keeps 4 x 4 entries.
inline constexpr int threads_across = 16;
inline constexpr int each = 4;
inline constexpr int tile_side = threads_across * each;

/// The values that one thread copies into a pair of tiles.
struct Share {
  float of_a[each];
  float of_b[each];
};

__device__ inline Share fetch(Factor a, Factor b, TileCorner corner, int first_term) {
  const auto x = static_cast<int>(threadIdx.x);
  const auto y = static_cast<int>(threadIdx.y);
  Share share;
#pragma unroll
  for (int i = 0; i < each; ++i) {
    share.of_a[i] = entry_or_zero(a, corner.top + y + i * threads_across, first_term + x);
    share.of_b[i] = entry_or_zero(b, first_term + y, corner.left + x + i * threads_across);
  }
  return share;
}

/// With `prefetches`, a thread asks for its share of the next tiles before it multiplies these, so that the
/// wait for memory overlaps the arithmetic.
template <bool prefetches>
__global__ void multiply_register_tiles(Factor a, Factor b, Grid<float> product) {
  __shared__ float tile_of_a[tile_side][threads_across];
  __shared__ float tile_of_b[threads_across][tile_side];
  const TileCorner corner(product.width, tile_side, tile_side);
  const auto x = static_cast<int>(threadIdx.x);
  const auto y = static_cast<int>(threadIdx.y);

  float sums[each][each] = {};
  Share share;
  if constexpr (prefetches) share = fetch(a, b, corner, 0);
  for (int first = 0; first < a.width; first += threads_across) {
    if constexpr (!prefetches) share = fetch(a, b, corner, first);
#pragma unroll
    for (int i = 0; i < each; ++i) {
      tile_of_a[y + i * threads_across][x] = share.of_a[i];
      tile_of_b[y][x + i * threads_across] = share.of_b[i];
    }
    __syncthreads();
    if constexpr (prefetches) share = fetch(a, b, corner, first + threads_across);
#pragma unroll
    for (int term = 0; term < threads_across; ++term) {
#pragma unroll
      for (int i = 0; i < each; ++i) {
#pragma unroll
        for (int j = 0; j < each; ++j)
          sums[i][j] = fmaf(tile_of_a[y + i * threads_across][term], tile_of_b[term][x + j * threads_across],
                            sums[i][j]);
      }
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < each * each; ++i) {
    const int row = corner.top + y + i / each * threads_across;
    const int column = corner.left + x + i % each * threads_across;
    if (row < product.height && column < product.width) product(row, column) = sums[i / each][i % each];
  }
}

template <bool prefetches>
struct RegisterTiles final : MatmulJob {
  using MatmulJob::MatmulJob;

  void compute() override {
    gpu.launch<multiply_register_tiles<prefetches>>(
        {.blocks = tile_count(product, tile_side, tile_side), .threads = {threads_across, threads_across}}, a,
        b, product);
  }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul
