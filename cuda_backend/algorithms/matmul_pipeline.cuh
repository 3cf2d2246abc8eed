// The tuned matrix product. A block works through the terms in slabs. Later slabs are on their way into
// shared memory while it multiplies one, and the next term is on its way into registers while it multiplies
// this one.
#pragma once

#include <cuda_pipeline.h>

#include <algorithm>

#include "algorithms/matmul_ladder.cuh"
#include "parts/tree_reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

using Quad = Four<float>;

/// A warp's lanes form 4 rows and 8 columns. Each keeps `quads_down` x `quads_across` squares of 4 x 4 sums.
struct Tiling {
  int warps_down;
  int warps_across;
  int quads_down;
  int quads_across;
  /// Terms in a slab.
  int depth;
  /// Slabs in shared memory.
  int stages;
  int blocks_per_multiprocessor;

  constexpr int threads() const { return warps_down * warps_across * warp_size; }
  constexpr int rows() const { return warps_down * quads_down * 16; }
  constexpr int columns() const { return warps_across * quads_across * 32; }
};

/// Both factors lie term by term, so a is turned around as it is copied. Its padding spreads that over all
/// banks.
template <Tiling tiling>
struct Slab {
  Quad a[tiling.depth][tiling.rows() / 4 + 1];
  Quad b[tiling.depth][tiling.columns() / 4];
};

template <Tiling tiling>
constexpr Index slab_bytes = tiling.stages * sizeof(Slab<tiling>);

/// One thread's share of copying slabs. Past the last row or column it copies that one again, because those
/// sums are never stored.
template <Tiling tiling>
class SlabCopier {
 public:
  __device__ SlabCopier(Factor a, Factor b, TileCorner corner, int first_term) : pitch_of_b_(b.pitch) {
#pragma unroll
    for (int i = 0; i < rows_each; ++i)
      a_[i] = &a(std::min(corner.top + row() + i * rows_at_once, a.height - 1), first_term) + term_of_a();
    b_ = &b(first_term, std::min(corner.left + 4 * quad(), b.width - 1) / 4 * 4) + term_of_b() * b.pitch;
  }

  /// Starts to copy the slab that lies `ahead` terms on, and pads it with zeros after its first `terms`.
  __device__ void copy(Slab<tiling>& slab, int ahead = 0, int terms = whole) const {
#pragma unroll
    for (int term = 0; term < tiling.depth; term += 8) {
#pragma unroll
      for (int i = 0; i < rows_each; ++i) {
        float& to = slab.a[term + term_of_a()][row() / 4 + i * rows_at_once / 4].at[row() % 4];
        copy_or_zero(to, a_[i] + ahead + term, terms == whole || term + term_of_a() < terms);
      }
    }
#pragma unroll
    for (int term = 0; term < tiling.depth; term += terms_at_once) {
      copy_or_zero(slab.b[term + term_of_b()][quad()], b_ + (ahead + term) * pitch_of_b_,
                   terms == whole || term + term_of_b() < terms);
    }
  }

  __device__ void advance() {
#pragma unroll
    for (const float*& row_of_a : a_) row_of_a += tiling.depth;
    b_ += tiling.depth * pitch_of_b_;
  }

 private:
  static constexpr int whole = -1;
  static constexpr int rows_at_once = tiling.threads() / 8;
  static constexpr int rows_each = tiling.rows() / rows_at_once;
  static constexpr int quads = tiling.columns() / 4;
  static constexpr int terms_at_once = tiling.threads() / quads;

  static __device__ int row() { return static_cast<int>(threadIdx.x / 8); }
  static __device__ int term_of_a() { return static_cast<int>(threadIdx.x % 8); }
  static __device__ int quad() { return static_cast<int>(threadIdx.x % quads); }
  static __device__ int term_of_b() { return static_cast<int>(threadIdx.x / quads); }

  template <class T>
  static __device__ void copy_or_zero(T& to, const float* from, bool exists) {
    if (exists) {
      __pipeline_memcpy_async(&to, from, sizeof(T));
    } else {
      to = {};
    }
  }

  const float* a_[rows_each];
  const float* b_;
  Index pitch_of_b_;
};

/// One thread's sums, and the factors of two terms: one in use, and one being loaded.
template <Tiling tiling>
class RegisterTile {
 public:
  __device__ void load(const Slab<tiling>& slab, int term) {
#pragma unroll
    for (int i = 0; i < tiling.quads_down; ++i) a_[term % 2][i] = slab.a[term][quad_down(i)];
#pragma unroll
    for (int j = 0; j < tiling.quads_across; ++j) b_[term % 2][j] = slab.b[term][quad_across(j)];
  }

  __device__ void multiply(int term) {
#pragma unroll
    for (int i = 0; i < rows; ++i) {
#pragma unroll
      for (int step = 0; step < columns; ++step) {
        // Back and forth, so that each multiply-add shares a factor with the one before.
        const int j = i % 2 == 0 ? step : columns - 1 - step;
        float& sum = sums_[i][j / 4].at[j % 4];
        sum = fmaf(a_[term % 2][i / 4].at[i % 4], b_[term % 2][j / 4].at[j % 4], sum);
      }
    }
  }

  __device__ void store(Grid<float> product, TileCorner corner) const {
#pragma unroll
    for (int i = 0; i < rows; ++i) {
#pragma unroll
      for (int j = 0; j < tiling.quads_across; ++j) {
        const int row = corner.top + 4 * quad_down(i / 4) + i % 4;
        const int quad = corner.left / 4 + quad_across(j);
        if (row >= product.height || 4 * quad >= product.width) continue;
        // A store needs four neighbouring registers. Adding 0 moves the sums there, so that in the main loop
        // the compiler is free to keep them in other register banks than their factors.
        const float* const sums = sums_[i][j].at;
        product.row(row).as<Quad>()[quad] = {{sums[0] + 0, sums[1] + 0, sums[2] + 0, sums[3] + 0}};
      }
    }
  }

 private:
  static constexpr int rows = 4 * tiling.quads_down;
  static constexpr int columns = 4 * tiling.quads_across;

  // Every four lanes form a 2 x 2 square. Shared memory serves 16-byte loads twice as fast when they pair up
  // so.
  static __device__ int quad_down(int i) {
    const int lane = lane_index();
    return (warp_index() / tiling.warps_across * tiling.quads_down + i) * 4 + lane / 16 * 2 + lane / 2 % 2;
  }

  static __device__ int quad_across(int j) {
    const int lane = lane_index();
    return (warp_index() % tiling.warps_across * tiling.quads_across + j) * 8 + lane / 4 % 4 * 2 + lane % 2;
  }

  Quad a_[2][tiling.quads_down];
  Quad b_[2][tiling.quads_across];
  Quad sums_[rows][tiling.quads_across] = {};
};

/// The blocks at y add up `terms_per_part` terms each, into the y-th of the products that follow each other
/// in memory.
template <class Tiles>
__global__ void __launch_bounds__(Tiles::tiling.threads(), Tiles::tiling.blocks_per_multiprocessor)
    multiply_in_slabs(Factor a, Factor b, Grid<float> product, int terms_per_part) {
  constexpr Tiling tiling = Tiles::tiling;
  constexpr int depth = tiling.depth;
  constexpr int stages = tiling.stages;
  auto* const slabs = dynamic_shared<Slab<tiling>>();
  const TileCorner corner(product.width, tiling.rows(), tiling.columns());
  const int first_term = static_cast<int>(blockIdx.y) * terms_per_part;
  const int terms = std::min(terms_per_part, a.width - first_term);
  const int slab_count = (terms + depth - 1) / depth;

  // The last slab may be short. It goes first, which keeps every check of bounds out of the loop.
  SlabCopier<tiling> copier(a, b, corner, first_term);
  const int last_slab = (slab_count - 1) * depth;
  copier.copy(slabs[0], last_slab, terms - last_slab);
  __pipeline_commit();
  const auto start_copy = [&](int slab, int stage) {
    if (slab < slab_count) copier.copy(slabs[stage]);
    copier.advance();
    __pipeline_commit();
  };
#pragma unroll
  for (int slab = 1; slab < stages - 1; ++slab) start_copy(slab, slab);
  __pipeline_wait_prior(stages - 2);
  __syncthreads();

  RegisterTile<tiling> tile;
  tile.load(slabs[0], 0);
  int stage = 0;
  int free_stage = stages - 1;
#pragma unroll 1
  for (int slab = 0; slab < slab_count; ++slab) {
    start_copy(slab + stages - 1, free_stage);
#pragma unroll
    for (int term = 0; term < depth; ++term) {
      if (term == depth - 1) {
        // One barrier says both that the next slab has arrived and that everybody has read this one.
        __pipeline_wait_prior(stages - 2);
        __syncthreads();
        free_stage = stage;
        stage = stage == stages - 1 ? 0 : stage + 1;
      }
      tile.load(slabs[stage], (term + 1) % depth);
      tile.multiply(term);
    }
  }

  product.data += blockIdx.y * (product.height * product.pitch);
  tile.store(product, corner);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
