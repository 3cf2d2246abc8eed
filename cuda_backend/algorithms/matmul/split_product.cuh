// The matrix product on tensor cores, about as exact as in plain floats. Their TF32 factors have only 11
// significant bits, so each float is split into a high and a low part, and three products stand in for one.
// The method is Ootomo and Yokota's (2022); docs/algorithms/matmul.md shows why it meets the bound.
#pragma once

#include "algorithms/matmul/pipeline.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul::split {

/// A lane's share of a factor of one tensor instruction.
template <int count>
struct Split {
  unsigned high[count];
  unsigned low[count];

  __device__ void set(int i, float value) {
    high[i] = (__float_as_uint(value) + 0x1000U) & 0xffffe000U;  // Rounds off the last 13 bits.
    low[i] = __float_as_uint(value - __uint_as_float(high[i]));
  }
};

/// The warp adds a 16 x 8 times an 8 x 8 matrix to its sums. With g = lane / 4 and t = lane % 4, a lane holds
///   of a:        (g, t), (g + 8, t), (g, t + 4), (g + 8, t + 4)
///   of b:        (t, g), (t + 4, g)
///   of the sums: (g, 2t), (g, 2t + 1), (g + 8, 2t), (g + 8, 2t + 1)
__device__ inline void multiply_add([[maybe_unused]] Quad& sums, [[maybe_unused]] const unsigned (&a)[4],
                                    [[maybe_unused]] const unsigned (&b)[2]) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(sums.at[0]), "+f"(sums.at[1]), "+f"(sums.at[2]), "+f"(sums.at[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#endif
}

/// A warp's part of the product, in patches of 16 x 8 sums.
inline constexpr int patches_down = 4;
inline constexpr int patches_across = 4;

/// A block's warps lie side by side, and work through the terms in slabs of `depth`.
template <int slab_terms>
struct Tiling {
  static constexpr int threads = 4 * warp_size;
  static constexpr int rows = patches_down * 16;
  static constexpr int columns = 4 * patches_across * 8;
  static constexpr int depth = slab_terms;
  /// With fewer, the bound is tighter than what the tensor cores may lose in one slab.
  static constexpr int fewest_terms = 8 * depth;
};

/// The padding spreads the lanes' loads over all banks.
template <class Tiles>
struct Slab {
  Quad a[Tiles::rows][Tiles::depth / 4 + 1];
  Quad b[Tiles::depth][Tiles::columns / 4 + 2];
};

/// Starts to copy the `rows` x `quads` from a corner of a matrix on, with zeros for what lies outside it.
template <int threads, int quads, int rows, int pitch>
__device__ void copy_part(Quad (&to)[rows][pitch], Factor from, int top, int left) {
  constexpr int rows_at_once = threads / quads;
  const auto row = static_cast<int>(threadIdx.x / quads);
  const auto quad = static_cast<int>(threadIdx.x % quads);
  const int x = left + 4 * quad;
  if (top + rows <= from.height && left + 4 * quads <= from.width) {
    const float* source = &from(top + row, x);
#pragma unroll
    for (int y = 0; y < rows; y += rows_at_once, source += rows_at_once * from.pitch)
      __pipeline_memcpy_async(&to[y + row][quad], source, sizeof(Quad));
    return;
  }
#pragma unroll 1
  for (int y = row; y < rows; y += rows_at_once) {
    if (top + y < from.height && x + 4 <= from.width) {
      __pipeline_memcpy_async(&to[y][quad], &from(top + y, x), sizeof(Quad));
      continue;
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (top + y < from.height && x + i < from.width) {
        __pipeline_memcpy_async(&to[y][quad].at[i], &from(top + y, x + i), sizeof(float));
      } else {
        to[y][quad].at[i] = 0;
      }
    }
  }
}

/// Patch j takes every fourth column from j on, so that one load of a quad serves all four patches.
template <class Tiles>
class WarpTile {
 public:
  /// Tensor cores round towards zero, which would build up in a long sum. So they add up only one slab.
  __device__ void add(const Slab<Tiles>& slab) {
    Quad of_slab[patches_down][patches_across] = {};
#pragma unroll
    for (int term = 0; term < Tiles::depth; term += 8) {
      Split<2> b[patches_across];
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        const Quad values = slab.b[term + 4 * half + t()][first_quad() + g()];
#pragma unroll
        for (int j = 0; j < patches_across; ++j) b[j].set(half, values.at[j]);
      }
#pragma unroll
      for (int i = 0; i < patches_down; ++i) {
        Split<4> a;
#pragma unroll
        for (int part = 0; part < 4; ++part)
          a.set(part, slab.a[row(i, part % 2)][term / 4 + part / 2].at[t()]);
#pragma unroll
        for (int j = 0; j < patches_across; ++j) {
          multiply_add(of_slab[i][j], a.low, b[j].high);
          multiply_add(of_slab[i][j], a.high, b[j].low);
          multiply_add(of_slab[i][j], a.high, b[j].high);
        }
      }
    }
#pragma unroll
    for (int i = 0; i < patches_down; ++i) {
#pragma unroll
      for (int j = 0; j < patches_across; ++j) {
#pragma unroll
        for (int part = 0; part < 4; ++part) sums_[i][j].at[part] += of_slab[i][j].at[part];
      }
    }
  }

  __device__ void store(Grid<float> product, TileCorner corner) const {
#pragma unroll
    for (int i = 0; i < patches_down; ++i) {
#pragma unroll
      for (int part = 0; part < 4; ++part) {
        const int y = corner.top + row(i, part / 2);
        const int quad = corner.left / 4 + first_quad() + 2 * t() + part % 2;
        if (y >= product.height || 4 * quad >= product.width) continue;
        const Quad* const patches = sums_[i];
        product.row(y).as<Quad>()[quad] = {
            {patches[0].at[part], patches[1].at[part], patches[2].at[part], patches[3].at[part]}};
      }
    }
  }

 private:
  static __device__ int g() { return lane_index() / 4; }
  static __device__ int t() { return lane_index() % 4; }
  static __device__ int first_quad() { return warp_index() * 8; }
  static __device__ int row(int patch, int half) { return 16 * patch + 8 * half + g(); }

  Quad sums_[patches_down][patches_across] = {};
};

/// The arguments are those of multiply_in_slabs. One slab arrives while the other is multiplied.
template <class Tiles>
__global__ void __launch_bounds__(Tiles::threads)
    multiply_split(Factor a, Factor b, Grid<float> product, int terms_per_part) {
  constexpr int depth = Tiles::depth;
  auto* const slabs = dynamic_shared<Slab<Tiles>>();
  const TileCorner corner(product.width, Tiles::rows, Tiles::columns);
  const int first_term = static_cast<int>(blockIdx.y) * terms_per_part;
  const int slab_count = (std::min(terms_per_part, a.width - first_term) + depth - 1) / depth;
  const auto start_copy = [&](int slab) {
    if (slab < slab_count) {
      const int term = first_term + slab * depth;
      copy_part<Tiles::threads, depth / 4>(slabs[slab % 2].a, a, corner.top, term);
      copy_part<Tiles::threads, Tiles::columns / 4>(slabs[slab % 2].b, b, term, corner.left);
    }
    __pipeline_commit();
  };

  start_copy(0);
  WarpTile<Tiles> tile;
#pragma unroll 1
  for (int slab = 0; slab < slab_count; ++slab) {
    __pipeline_wait_prior(0);
    __syncthreads();
    start_copy(slab + 1);
    tile.add(slabs[slab % 2]);
  }

  product.data += blockIdx.y * (product.height * product.pitch);
  tile.store(product, corner);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul::split
