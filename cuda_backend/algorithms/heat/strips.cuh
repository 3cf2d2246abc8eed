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

/// The row or column that stands in for one outside the grid. An insulated edge is a mirror: the grid and its
/// mirror image stay alike through any number of steps, so only loads need to know about edges.
__device__ inline int fold(int index, int size, Heat::Boundary boundary) {
  while (index < 0 || index >= size) {
    if (boundary == Heat::Boundary::periodic) {
      index += index < 0 ? size : -size;
    } else {
      index = (index < 0 ? -1 : size - 1 + size) - index;
    }
  }
  return index;
}

/// Fetches rows into shared memory in the background. A thread whose cells are all inside the grid copies
/// them at once. The few columns beyond those that any result depends on are strays: warp i copies those of
/// row i, one for each lane.
class Fetcher {
 public:
  __device__ Fetcher(const Grid<const float>& grid, int left, int halo, Heat::Boundary boundary)
      : height_(grid.height), pitch_(static_cast<int>(grid.pitch / 4)), boundary_(boundary) {
    const int x = left + 4 * static_cast<int>(threadIdx.x);
    is_inside_ = x >= 0 && x + 4 <= grid.width;
    cells_ = &grid(0, is_inside_ ? x : 0);

    const int stray = lane_index() - halo + (lane_index() < halo ? 0 : grid.width / 4 * 4);
    place_ = stray - left;
    has_stray_ = warp_index() < batch_rows && place_ >= 0 && place_ < 4 * strip_threads;
    stray_ = &grid(0, fold(stray, grid.width, boundary));
  }

  __device__ void request(Batch& batch, int top) const {
    int rows[batch_rows + 1] = {top, top + 1, top + 2, top + warp_index()};
    if (top < 0 || top + batch_rows > height_) {
#pragma unroll
      for (int& row : rows) row = fold(row, height_, boundary_);
    }
    if (is_inside_) {
#pragma unroll
      for (int i = 0; i < batch_rows; ++i) copy(batch[i][threadIdx.x], cells_, rows[i]);
    }
    if (has_stray_) copy(reinterpret_cast<float*>(batch[warp_index()])[place_], stray_, rows[batch_rows]);
    __pipeline_commit();
  }

 private:
  static_assert(2 * most_steps + 3 <= warp_size && batch_rows * warp_size <= strip_threads);

  template <class T>
  __device__ void copy(T& to, const float* column, int row) const {
    __pipeline_memcpy_async(&to, column + 4 * Index{row * pitch_}, sizeof(T));
  }

  int height_;
  int pitch_;
  Heat::Boundary boundary_;
  const float* cells_;
  const float* stray_;
  int place_;
  bool is_inside_;
  bool has_stray_;
};

/// Each thread's first and last cell in the newest row of every step, four steps to a vector. A spare place
/// at each end stands in for the neighbour that the outermost threads lack.
template <int steps>
struct Borders {
  static constexpr int vectors = (steps + 3) / 4;
  Four<float> first[vectors][strip_threads + 2];
  Four<float> last[vectors][strip_threads + 2];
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

__device__ inline void hold_edges(Cells& next, const Cells& here, int y, int x, const Grid<float>& grid) {
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    if (on_edge(y, grid.height) || on_edge(x + i, grid.width)) next.at[i] = here.at[i];
  }
}

template <int steps, bool fixed_edges>
__global__ void __launch_bounds__(strip_threads, strips_per_multiprocessor(steps, fixed_edges))
    step_strips(Grid<const float> from, Grid<float> to, Physics physics, int strips_across,
                int strip_height) {
  const int left = blockIdx.x % strips_across * strip_width(steps);
  const int top = blockIdx.x / strips_across * strip_height;
  const int height = min(strip_height, to.height - top);
  const auto me = static_cast<int>(threadIdx.x);
  const int x = left - halo_for(steps) + 4 * me;

  // Rows are padded, so a last vector may reach past the grid.
  const bool has_results = x >= left && x < min(left + strip_width(steps), to.width);
  const unsigned result_rows = has_results ? height : 0;
  const auto pitch = static_cast<int>(to.pitch / 4);
  const Span<Cells> results = Span<float>{&to(top, has_results ? x : 0), height * to.pitch}.as<Cells>();

  // One batch arrives while the other is stepped.
  __shared__ Batch batches[2];
  int current = 0;
  const Fetcher fetcher(from, left - halo_for(steps), halo_for(steps), physics.boundary);
  fetcher.request(batches[current], top - steps);

  // One set is read while the other is written, so one barrier a row is enough.
  __shared__ Borders<steps> borders[2];
  int turn = 0;

  // The first rows and the outermost columns read such places, and no result depends on them.
  may_be_unwritten(batches);
  may_be_unwritten(borders);

  // The two newest rows of every step. Each new row completes one row of the next step, one row higher.
  Cells north[steps] = {};
  Cells here[steps] = {};
#pragma unroll 1
  for (int first = -2 * steps; first < height; first += batch_rows, current ^= 1) {
    __pipeline_wait_prior(0);
#pragma unroll
    for (int row = 0; row < batch_rows; ++row, turn ^= 1) {
      const int result = first + row;
      const int y = top + result + steps;
      __syncthreads();
      if (row == 0) fetcher.request(batches[current ^ 1], y + batch_rows);

      Cells south = batches[current][row][me];
#pragma unroll
      for (int vector = 0; vector < Borders<steps>::vectors; ++vector) {
        const Four<float> wests = borders[turn].last[vector][me];
        const Four<float> easts = borders[turn].first[vector][me + 2];
        Four<float> firsts{};
        Four<float> lasts{};
#pragma unroll
        for (int i = 0; i < std::min(steps, 4); ++i) {
          const int step = 4 * vector + i;
          Cells next = diffuse(north[step], wests.at[i], here[step], easts.at[i], south, physics);
          if (fixed_edges) hold_edges(next, here[step], y - step - 1, x, to);
          firsts.at[i] = south.at[0];
          lasts.at[i] = south.at[3];
          north[step] = here[step];
          here[step] = south;
          south = next;
        }
        borders[turn ^ 1].first[vector][me + 1] = firsts;
        borders[turn ^ 1].last[vector][me + 1] = lasts;
      }
      if (static_cast<unsigned>(result) < result_rows) results[Index{result * pitch}] = south;
    }
  }
  __pipeline_wait_prior(0);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::heat
