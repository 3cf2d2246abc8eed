// The product of two factors that were split into halves, on tensor cores. As in split_product.cuh, three
// products stand in for one. The factors come padded and in the order of the registers, so the loop has no
// edges to check and nothing to convert.
#pragma once

#include <cuda_pipeline.h>

#include "algorithms/matmul/half_factors.cuh"
#include "primitives/tensor_cores.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul::halves {

/// The warp adds a piece of a times eight columns of a piece of b, the even or the odd ones, to its sums.
__device__ inline void multiply_add(Quad& sums, const EightHalves& a, const EightHalves& b, int odd) {
  multiply_add_halves(sums.at, a.at, {b.at[2 * odd], b.at[2 * odd + 1]});
}

/// A warp's part of the product, in pieces.
inline constexpr int pieces_down = 4;
inline constexpr int pieces_across = 2;
inline constexpr int warps_across = Slab::pieces_wide / pieces_across;
inline constexpr int tile_threads = Slab::pieces_wide / pieces_down * warps_across * warp_size;

/// Shared memory holds the slabs in use, and those that are on their way.
inline constexpr int stages = 2;

struct Stage {
  Slab a;
  Slab b;
};

__device__ inline void start_copy(Slab& to, const Slab& from) {
  constexpr int vectors = sizeof(Slab) / sizeof(EightHalves);
#pragma unroll
  for (int first = 0; first < vectors; first += tile_threads) {
    __pipeline_memcpy_async(reinterpret_cast<EightHalves*>(&to) + threadIdx.x + first,
                            reinterpret_cast<const EightHalves*>(&from) + threadIdx.x + first,
                            sizeof(EightHalves));
  }
}

class WarpTile {
 public:
  /// Tensor cores round towards zero, which would build up in a long sum. So they add up only one slab.
  __device__ void add(const Stage& stage) {
#pragma unroll
    for (int i = 0; i < pieces_down; ++i) {
      Quad highs[patches] = {};
      Quad lows[patches] = {};
#pragma unroll
      for (int deep = 0; deep < Slab::pieces_deep; ++deep) {
        const Share a = share_of(stage.a.pieces[deep][first_down() + i]);
#pragma unroll
        for (int j = 0; j < patches; ++j) {
          const Share b = share_of(stage.b.pieces[deep][first_across() + j / 2]);
          multiply_add(lows[j], a.low, b.high, j % 2);
          multiply_add(highs[j], a.high, b.high, j % 2);
          multiply_add(lows[j], a.high, b.low, j % 2);
        }
      }
#pragma unroll
      for (int j = 0; j < patches; ++j) {
#pragma unroll
        for (int part = 0; part < 4; ++part)
          sums_[i][j].at[part] += fmaf(lows[j].at[part], 1 / low_scale, highs[j].at[part]);
      }
    }
  }

  /// With g = lane / 4 and t = lane % 4, a patch's sums are (g, 2t), (g, 2t + 1), (g + 8, 2t), (g + 8, 2t +
  /// 1).
  __device__ void store(Grid<float> product, TileCorner corner, int exponent) const {
#pragma unroll
    for (int i = 0; i < 2 * pieces_down; ++i) {
#pragma unroll
      for (int j = 0; j < pieces_across; ++j) {
        const int row = corner.top + first_down() * piece_side + 8 * i + lane_index() / 4;
        const int quad = (corner.left + (first_across() + j) * piece_side) / 4 + lane_index() % 4;
        if (row >= product.height || 4 * quad >= product.width) continue;
        Quad entries;
#pragma unroll
        for (int x = 0; x < 4; ++x)
          entries.at[x] = ldexpf(sums_[i / 2][2 * j + x % 2].at[i % 2 * 2 + x / 2], exponent);
        product.row(row).as<Quad>()[quad] = entries;
      }
    }
  }

 private:
  /// A patch is the 16 x 8 sums of one tensor instruction.
  static constexpr int patches = 2 * pieces_across;

  struct Share {
    EightHalves high;
    EightHalves low;
  };

  static __device__ Share share_of(const Piece& piece) {
    return {.high = piece.high[lane_index()], .low = piece.low[lane_index()]};
  }

  static __device__ int first_down() { return warp_index() / warps_across * pieces_down; }
  static __device__ int first_across() { return warp_index() % warps_across * pieces_across; }

  Quad sums_[pieces_down][patches] = {};
};

/// The product is multiplied by 2^exponent, which undoes the scales of the factors.
static __global__ void __launch_bounds__(tile_threads)
    multiply_halves(Span<const Slab> a, Span<const Slab> b, int slabs_deep, Grid<float> product,
                    int exponent) {
  auto* const shared = dynamic_shared<Stage>();
  const TileCorner corner(product.width, Slab::lines, Slab::lines);
  const auto request = [&](int slab) {
    if (slab < slabs_deep) {
      start_copy(shared[slab % stages].a, a[corner.top / Slab::lines * slabs_deep + slab]);
      start_copy(shared[slab % stages].b, b[corner.left / Slab::lines * slabs_deep + slab]);
    }
    __pipeline_commit();
  };

  for (int slab = 0; slab < stages - 1; ++slab) request(slab);
  WarpTile tile;
#pragma unroll 1
  for (int slab = 0; slab < slabs_deep; ++slab) {
    __pipeline_wait_prior(stages - 2);
    __syncthreads();
    request(slab + stages - 1);
    tile.add(shared[slab % stages]);
  }
  tile.store(product, corner, exponent);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul::halves
