// A block streams down a strip of the grid and takes each row through many steps in registers, so memory is
// read and written once for all of them. Each thread holds four columns, and trades the outer two with its
// neighbours through shared memory.
#pragma once

#include <cuda_pipeline.h>

#include <gpuduel/algorithms/heat.hpp>
#include <gpuduel/cuda.cuh>

#include <algorithm>

#include "primitives/four.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::heat {

struct Physics {
  float ax;
  float ay;
  Heat::Boundary boundary;
};

/// 2T is exact, so fusing it into the subtraction saves an instruction and changes no bit.
__device__ inline float diffuse(float here, float west, float east, float north, float south,
                                const Physics& physics) {
  const float dx = fmaf(-2.0F, here, east + west);
  const float dy = fmaf(-2.0F, here, south + north);
  return (here + physics.ax * dx) + physics.ay * dy;
}

__device__ inline bool on_edge(int index, int size) { return index == 0 || index == size - 1; }

inline constexpr int strip_threads = 128;
/// Each step costs a thread 12 registers, and the loop must fit the instruction cache.
inline constexpr int most_steps = 12;
/// After three rows each is back in the registers where it started, so none has to be moved.
inline constexpr int batch_rows = 3;

/// Short passes wait for memory and need fewer registers. Fixed edges need more.
constexpr int strips_per_multiprocessor(int steps, bool fixed_edges) {
  if (steps < most_steps) return 5;
  return fixed_edges ? 2 : 3;
}

/// A strip's outer columns go stale, one on each side with every step. The rest are its results.
constexpr int halo_for(int steps) { return static_cast<int>(round_up(steps, 4)); }
constexpr int strip_width(int steps) { return 4 * strip_threads - 2 * halo_for(steps); }

/// One thread's part of a row.
using Cells = Four<float>;
using Batch = Cells[batch_rows][strip_threads];

/// Walks along rows or columns, and gives for each the one inside the grid that stands in for it. An
/// insulated edge is a mirror: the grid and its mirror image stay alike through any number of steps, so only
/// loads need to know about edges. The grid and its mirror image repeat as a periodic grid does, so a step of
/// the walk needs no branch.
class Fold {
 public:
  __device__ Fold(int index, int size, Heat::Boundary boundary)
      : last_(2U * size - 1), period_(boundary == Heat::Boundary::periodic ? size : 2U * size) {
    phase_ = index >= 0 ? index % period_ : period_ - 1 - (-1 - index) % period_;
  }

  __device__ int index() const { return static_cast<int>(min(phase_, last_ - phase_)); }
  __device__ void advance() { phase_ = phase_ + 1 == period_ ? 0 : phase_ + 1; }

 private:
  unsigned last_;
  unsigned period_;
  unsigned phase_;
};

/// Fetches rows into shared memory in the background, from `top` on. A thread whose cells are all inside the
/// grid copies them at once. The few columns beyond those that any result depends on are strays: warp i
/// copies those of row i, one for each lane.
class Fetcher {
 public:
  __device__ Fetcher(const Grid<const float>& grid, int left, int top, int halo, Heat::Boundary boundary)
      : row_(top, grid.height, boundary), pitch_(static_cast<int>(grid.pitch / 4)) {
    const int x = left + 4 * static_cast<int>(threadIdx.x);
    is_inside_ = x >= 0 && x + 4 <= grid.width;
    cells_ = reinterpret_cast<const Cells*>(&grid(0, is_inside_ ? x : 0));

    const int stray = lane_index() - halo + (lane_index() < halo ? 0 : grid.width / 4 * 4);
    place_ = stray - left;
    has_stray_ = warp_index() < batch_rows && place_ >= 0 && place_ < 4 * strip_threads;
    stray_ = &grid(0, Fold(stray, grid.width, boundary).index());
  }

  __device__ void request(Batch& batch) {
    int offset_of_stray = 0;
#pragma unroll
    for (int i = 0; i < batch_rows; ++i, row_.advance()) {
      const int offset = row_.index() * pitch_;
      if (is_inside_) __pipeline_memcpy_async(&batch[i][threadIdx.x], cells_ + offset, sizeof(Cells));
      if (i == 0 || i == warp_index()) offset_of_stray = offset;
    }
    if (has_stray_) {
      __pipeline_memcpy_async(reinterpret_cast<float*>(batch[warp_index()]) + place_,
                              stray_ + 4 * Index{offset_of_stray}, sizeof(float));
    }
    __pipeline_commit();
  }

 private:
  static_assert(2 * most_steps + 3 <= warp_size && batch_rows * warp_size <= strip_threads);

  Fold row_;
  int pitch_;
  const Cells* cells_;
  const float* stray_;
  int place_;
  bool is_inside_;
  bool has_stray_;
};

/// Each thread's first and last cell in the newest row of every step, four steps to a vector. The lasts
/// follow the firsts, so the outermost threads find something to read in place of the neighbour that they
/// lack.
template <int steps>
class Borders {
 public:
  static constexpr int vectors = (steps + 3) / 4;

  __device__ Four<float>& first(int vector, int thread) { return cells_[vector][thread]; }
  __device__ Four<float>& last(int vector, int thread) { return cells_[vector][strip_threads + thread]; }

 private:
  Four<float> cells_[vectors][2 * strip_threads];
};

template <int steps>
struct StripMemory {
  /// One set is read while the other is written, so one barrier a row is enough.
  Borders<steps> borders[2];
  /// One batch arrives while the other is stepped.
  Batch batches[2];
};

__device__ inline Cells diffuse(const Cells& north, float west, const Cells& here, float east,
                                const Cells& south, const Physics& physics) {
  Cells next;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    next.at[i] = diffuse(here.at[i], i == 0 ? west : here.at[i - 1], i == 3 ? east : here.at[i + 1],
                         north.at[i], south.at[i], physics);
  }
  return next;
}

template <bool fixed_edges>
__device__ void hold_edges(Cells& next, const Cells& here, int y, int x, const Grid<float>& grid) {
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    if (fixed_edges && (on_edge(y, grid.height) || on_edge(x + i, grid.width))) next.at[i] = here.at[i];
  }
}

/// How many vectors of four steps are taken.
template <int count>
struct Vectors {};

template <int steps, bool fixed_edges>
__global__ void __launch_bounds__(strip_threads, strips_per_multiprocessor(steps, fixed_edges))
    step_strips(Grid<const float> from, Grid<float> to, Physics physics, int strips_across,
                int strip_height) {
  const auto strip = static_cast<int>(blockIdx.x);
  const int left = strip % strips_across * strip_width(steps);
  const int top = strip / strips_across * strip_height;
  const int height = min(strip_height, to.height - top);
  const auto me = static_cast<int>(threadIdx.x);
  const int x = left - halo_for(steps) + 4 * me;

  // Rows are padded, so a last vector may reach past the grid.
  const bool has_results = x >= left && x < min(left + strip_width(steps), to.width);
  const unsigned result_rows = has_results ? height : 0;
  const auto pitch = static_cast<int>(to.pitch / 4);
  const Span<Cells> results = Span<float>{&to(top, has_results ? x : 0), height * to.pitch}.as<Cells>();

  // The first rows and the outermost columns read unwritten places, and no result depends on them.
  __shared__ StripMemory<steps> shared;
  may_be_unwritten(shared);
  int current = 0;
  int turn = 0;

  Fetcher fetcher(from, left - halo_for(steps), top - steps, halo_for(steps), physics.boundary);
  fetcher.request(shared.batches[current]);

  // The two newest rows of every step. Each new row completes one row of the next step, one row higher.
  Cells north[steps] = {};
  Cells here[steps] = {};
  int first = -2 * steps;
  const auto step_until = [&]<int vectors>(int end, Vectors<vectors>) {
#pragma unroll 1
    for (; first < end; first += batch_rows, current ^= 1) {
      __pipeline_wait_prior(0);
#pragma unroll
      for (int row = 0; row < batch_rows; ++row) {
        const int result = first + row;
        const int y = top + result + steps;
        Borders<steps>& before = shared.borders[turn];
        turn ^= 1;
        Borders<steps>& after = shared.borders[turn];
        __syncthreads();
        if (row == 0) fetcher.request(shared.batches[current ^ 1]);

        Cells south = shared.batches[current][row][me];
#pragma unroll
        for (int vector = 0; vector < vectors; ++vector) {
          const Four<float> wests = before.last(vector, me - 1);
          const Four<float> easts = before.first(vector, me + 1);
          Four<float> firsts{};
          Four<float> lasts{};
#pragma unroll
          for (int i = 0; i < std::min(steps, 4); ++i) {
            const int step = 4 * vector + i;
            Cells next = diffuse(north[step], wests.at[i], here[step], easts.at[i], south, physics);
            hold_edges<fixed_edges>(next, here[step], y - step - 1, x, to);
            firsts.at[i] = south.at[0];
            lasts.at[i] = south.at[3];
            north[step] = here[step];
            here[step] = south;
            south = next;
          }
          after.first(vector, me) = firsts;
          after.last(vector, me) = lasts;
        }
        if (vectors == Borders<steps>::vectors && static_cast<unsigned>(result) < result_rows)
          results[Index{result * pitch}] = south;
      }
    }
  };

  // Step s gets its first useful row after 2s rows, so steps 4 and 8 need not start with the first batch.
  if constexpr (steps == most_steps && !fixed_edges) {
    step_until(-2 * steps + 8 / batch_rows * batch_rows, Vectors<1>{});
    step_until(-2 * steps + 16 / batch_rows * batch_rows, Vectors<2>{});
  }
  step_until(height, Vectors<Borders<steps>::vectors>{});
  __pipeline_wait_prior(0);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::heat
