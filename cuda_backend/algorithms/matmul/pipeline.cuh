// The tuned matrix product. A block works through the terms in slabs. Later slabs are on their way into
// shared memory while it multiplies one, and the next term is on its way into registers while it multiplies
// this one.
#pragma once

#include <cuda_pipeline.h>

#include <algorithm>

#include "algorithms/matmul/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul {

/// Terms in a slab, and slabs in shared memory.
inline constexpr int slab_depth = 16;
inline constexpr int slab_stages = 3;

/// A warp's lanes form 4 rows and 8 columns. Each keeps 2 x 2 squares of 4 x 4 sums.
inline constexpr int squares = 2;

template <int down, int across>
struct Tiling {
  static constexpr int warps_across = across;
  static constexpr int threads = down * across * warp_size;
  static constexpr int rows = down * squares * 16;
  static constexpr int columns = across * squares * 32;
  /// This holds a thread to 128 registers.
  static constexpr int blocks_per_multiprocessor = 512 / threads;
};

/// Both factors lie term by term, so a is turned around as it is copied. Its padding spreads that over all
/// banks.
template <class Tiles>
struct Slab {
  Quad a[slab_depth][Tiles::rows / 4 + 1];
  Quad b[slab_depth][Tiles::columns / 4];
};

/// One thread's share of copying slabs. Past the last row or column it copies that one again, because those
/// sums are never stored.
template <class Tiles>
class SlabCopier {
 public:
  __device__ SlabCopier(Factor a, Factor b, TileCorner corner, int first_term) : pitch_of_b_(b.pitch) {
#pragma unroll
    for (int i = 0; i < rows_each; ++i)
      a_[i] = &a(std::min(corner.top + row() + i * rows_at_once, a.height - 1), first_term) + term_of_a();
    b_ = &b(first_term, std::min(corner.left + 4 * quad(), b.width - 1) / 4 * 4) + term_of_b() * b.pitch;
  }

  /// Starts to copy the slab that lies `ahead` terms on, and pads it with zeros after its first `terms`.
  __device__ void copy(Slab<Tiles>& slab, int ahead = 0, int terms = whole) const {
#pragma unroll
    for (int term = 0; term < slab_depth; term += 8) {
#pragma unroll
      for (int i = 0; i < rows_each; ++i) {
        float& to = slab.a[term + term_of_a()][row() / 4 + i * rows_at_once / 4].at[row() % 4];
        copy_or_zero(to, a_[i] + ahead + term, terms == whole || term + term_of_a() < terms);
      }
    }
#pragma unroll
    for (int term = 0; term < slab_depth; term += terms_at_once) {
      copy_or_zero(slab.b[term + term_of_b()][quad()], b_ + (ahead + term) * pitch_of_b_,
                   terms == whole || term + term_of_b() < terms);
    }
  }

  __device__ void advance() {
#pragma unroll
    for (const float*& row_of_a : a_) row_of_a += slab_depth;
    b_ += slab_depth * pitch_of_b_;
  }

 private:
  static constexpr int whole = -1;
  static constexpr int rows_at_once = Tiles::threads / 8;
  static constexpr int rows_each = Tiles::rows / rows_at_once;
  static constexpr int quads = Tiles::columns / 4;
  static constexpr int terms_at_once = Tiles::threads / quads;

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
template <class Tiles>
class RegisterTile {
 public:
  __device__ void load(const Slab<Tiles>& slab, int term) {
#pragma unroll
    for (int j = 0; j < squares; ++j) b_[term % 2][j] = slab.b[term][quad_across(j)];
#pragma unroll
    for (int i = 0; i < squares; ++i) a_[term % 2][i] = slab.a[term][quad_down(i)];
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
      for (int j = 0; j < squares; ++j) {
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
  static constexpr int rows = 4 * squares;
  static constexpr int columns = 4 * squares;

  // Every four lanes form a 2 x 2 square. Shared memory serves 16-byte loads twice as fast when they pair up
  // so.
  static __device__ int quad_down(int i) {
    const int lane = lane_index();
    return (warp_index() / Tiles::warps_across * squares + i) * 4 + lane / 16 * 2 + lane / 2 % 2;
  }

  static __device__ int quad_across(int j) {
    const int lane = lane_index();
    return (warp_index() % Tiles::warps_across * squares + j) * 8 + lane / 4 % 4 * 2 + lane % 2;
  }

  Quad a_[2][squares];
  Quad b_[2][squares];
  Quad sums_[rows][squares] = {};
};

/// The blocks at y add up `terms_per_part` terms each, into the y-th of the products that follow each other
/// in memory.
template <class Tiles>
__global__ void __launch_bounds__(Tiles::threads, Tiles::blocks_per_multiprocessor)
    multiply_in_slabs(Factor a, Factor b, Grid<float> product, int terms_per_part) {
  auto* const slabs = dynamic_shared<Slab<Tiles>>();
  const TileCorner corner(product.width, Tiles::rows, Tiles::columns);
  const int first_term = static_cast<int>(blockIdx.y) * terms_per_part;
  const int terms = std::min(terms_per_part, a.width - first_term);
  const int slab_count = (terms + slab_depth - 1) / slab_depth;

  // The last slab may be short. It goes first, which keeps every check of bounds out of the loop.
  SlabCopier<Tiles> copier(a, b, corner, first_term);
  const int last_slab = (slab_count - 1) * slab_depth;
  copier.copy(slabs[0], last_slab, terms - last_slab);
  __pipeline_commit();
  const auto start_copy = [&](int slab, int stage) {
    if (slab < slab_count) copier.copy(slabs[stage]);
    copier.advance();
    __pipeline_commit();
  };
#pragma unroll
  for (int slab = 1; slab < slab_stages - 1; ++slab) start_copy(slab, slab);
  __pipeline_wait_prior(slab_stages - 2);
  __syncthreads();

  RegisterTile<Tiles> tile;
  tile.load(slabs[0], 0);
  int stage = 0;
  int free_stage = slab_stages - 1;
#pragma unroll 1
  for (int slab = 0; slab < slab_count; ++slab) {
    start_copy(slab + slab_stages - 1, free_stage);
#pragma unroll
    for (int term = 0; term < slab_depth; ++term) {
      if (term == slab_depth - 1) {
        // One barrier says both that the next slab has arrived and that everybody has read this one.
        __pipeline_wait_prior(slab_stages - 2);
        __syncthreads();
        free_stage = stage;
        stage = stage == slab_stages - 1 ? 0 : stage + 1;
        // After the last slab, the load below fetches factors that nothing uses.
        if (slab == slab_count - 1) may_be_unwritten(slabs[stage]);
      }
      tile.load(slabs[stage], (term + 1) % slab_depth);
      tile.multiply(term);
    }
  }

  product.data += blockIdx.y * (product.height * product.pitch);
  tile.store(product, corner);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul
