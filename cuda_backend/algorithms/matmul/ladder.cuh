// The matrix product as courses teach it. Each kernel adds one idea to the one before.
#pragma once

#include <algorithm>

#include "primitives/reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

using Factor = Grid<const float>;

/// The first row and column of this block's tile of the product. Blocks are numbered along x only, because a
/// launch has at most 65,535 along y.
struct TileCorner {
  int top;
  int left;

  __device__ TileCorner(int product_columns, int rows, int columns) {
    const unsigned across = (product_columns + columns - 1) / columns;
    top = static_cast<int>(blockIdx.x / across) * rows;
    left = static_cast<int>(blockIdx.x % across) * columns;
  }
};

inline Index tile_count(Grid<float> product, int rows, int columns) {
  return ceil_div(product.height, rows) * ceil_div(product.width, columns);
}

__device__ inline float entry_or_zero(Factor matrix, int row, int column) {
  return row < matrix.height && column < matrix.width ? matrix(row, column) : 0;
}

/// A block for each entry. Its threads multiply, and then add in pairs. They read b down a column.
struct BlockPerEntry {
  static __device__ void multiply(Factor a, Factor b, Grid<float> product) {
    for (Index entry = blockIdx.x; entry < Index{product.width} * product.height; entry += gridDim.x) {
      const auto row = static_cast<int>(entry / product.width);
      const auto column = static_cast<int>(entry % product.width);
      float mine = 0;
      for (auto term = static_cast<int>(threadIdx.x); term < a.width; term += static_cast<int>(blockDim.x))
        mine = fmaf(a(row, term), b(term, column), mine);
      const float sum = reduce_block(Sum<float>{}, mine);
      if (threadIdx.x == 0) product(row, column) = sum;
      __syncthreads();
    }
  }

  static Launch launch(Factor a, Grid<float> product) {
    return {.blocks = std::min<Index>(tile_count(product, 1, 1), 1 << 30),
            .threads = std::min<Index>(round_up(a.width, warp_size), 256)};
  }
};

// Textbook: a thread for each entry.

/// No thread waits for another, and neighbours read neighbouring values of b.
struct ThreadPerEntry {
  static constexpr int rows = 8;

  static __device__ void multiply(Factor a, Factor b, Grid<float> product) {
    const TileCorner corner(product.width, rows, warp_size);
    const int row = corner.top + warp_index();
    const int column = corner.left + lane_index();
    if (row >= product.height || column >= product.width) return;
    float sum = 0;
    for (int term = 0; term < a.width; ++term) sum = fmaf(a(row, term), b(term, column), sum);
    product(row, column) = sum;
  }

  static Launch launch(Factor, Grid<float> product) {
    return {.blocks = tile_count(product, rows, warp_size), .threads = rows * warp_size};
  }
};

// Tiles: each loaded value is used many times.

/// A block of 16 x 16 threads copies tiles of both factors into shared memory, where all of them use each
/// value. With one entry a thread, each multiply-add still needs two loads. With `each` x `each` entries in
/// its registers, a thread uses everything that it loads `each` times. With `prefetches`, it asks for its
/// share of the next tiles before it multiplies these, so that the wait for memory overlaps the arithmetic.
template <int each, bool prefetches = false>
struct SharedTiles {
  static constexpr int threads = 16;
  static constexpr int side = threads * each;

  /// The values that one thread copies into a pair of tiles.
  struct Share {
    float of_a[each];
    float of_b[each];
  };

  static __device__ Share fetch(Factor a, Factor b, TileCorner corner, int first_term) {
    const auto x = static_cast<int>(threadIdx.x);
    const auto y = static_cast<int>(threadIdx.y);
    Share share;
#pragma unroll
    for (int i = 0; i < each; ++i) {
      share.of_a[i] = entry_or_zero(a, corner.top + y + i * threads, first_term + x);
      share.of_b[i] = entry_or_zero(b, first_term + y, corner.left + x + i * threads);
    }
    return share;
  }

  static __device__ void multiply(Factor a, Factor b, Grid<float> product) {
    __shared__ float tile_of_a[side][threads];
    __shared__ float tile_of_b[threads][side];
    const TileCorner corner(product.width, side, side);
    const auto x = static_cast<int>(threadIdx.x);
    const auto y = static_cast<int>(threadIdx.y);

    float sums[each][each] = {};
    Share share;
    if constexpr (prefetches) share = fetch(a, b, corner, 0);
    for (int first = 0; first < a.width; first += threads) {
      if constexpr (!prefetches) share = fetch(a, b, corner, first);
#pragma unroll
      for (int i = 0; i < each; ++i) {
        tile_of_a[y + i * threads][x] = share.of_a[i];
        tile_of_b[y][x + i * threads] = share.of_b[i];
      }
      __syncthreads();
      if constexpr (prefetches) share = fetch(a, b, corner, first + threads);
#pragma unroll
      for (int term = 0; term < threads; ++term) {
#pragma unroll
        for (int i = 0; i < each; ++i) {
#pragma unroll
          for (int j = 0; j < each; ++j)
            sums[i][j] = fmaf(tile_of_a[y + i * threads][term], tile_of_b[term][x + j * threads], sums[i][j]);
        }
      }
      __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < each * each; ++i) {
      const int row = corner.top + y + i / each * threads;
      const int column = corner.left + x + i % each * threads;
      if (row < product.height && column < product.width) product(row, column) = sums[i / each][i % each];
    }
  }

  static Launch launch(Factor, Grid<float> product) {
    return {.blocks = tile_count(product, side, side), .threads = {threads, threads}};
  }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
