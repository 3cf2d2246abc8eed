// A warp streams down a strip of the grid and takes each row through many steps in registers, so memory is
// read and written once for all of them. Lanes hold neighbouring columns and trade edges by shuffle.
#pragma once

#include <cuda_pipeline.h>

#include "algorithms/heat_stencil.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::heat {

// More steps or wider lanes waste less on halos, but need more registers than a thread has.
inline constexpr int lane_cells = 4;
inline constexpr int most_steps = 12;
inline constexpr int warps_per_multiprocessor = 8;
inline constexpr int batch_rows = 12;
inline constexpr int warp_cells = warp_size * lane_cells;

/// A strip's outer columns go stale, one on each side with every step. The rest are its results.
constexpr int halo_for(int steps) { return static_cast<int>(round_up(steps, 4)); }
constexpr int strip_width(int steps) { return warp_cells - 2 * halo_for(steps); }

/// One lane's part of a row.
struct alignas(16) Cells {
  float at[lane_cells];
};

using Batch = Cells[batch_rows][warp_size];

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

/// Fetches rows into shared memory in the background, while the warp steps the batch before.
class Fetcher {
 public:
  __device__ Fetcher(const Grid<const float>& grid, int first_column, Heat::Boundary boundary)
      : grid_(grid), boundary_(boundary) {
#pragma unroll
    for (int i = 0; i < lane_cells; ++i)
      columns_[i] = fold(first_column + i * warp_size + lane_index(), grid.width, boundary);
  }

  __device__ void request(Batch& batch, int first_row) const {
    if (first_row >= 0 && first_row + batch_rows <= grid_.height) {
#pragma unroll
      for (int i = 0; i < lane_cells; ++i) {
        const float* from = &grid_(first_row, columns_[i]);
#pragma unroll
        for (int row = 0; row < batch_rows; ++row, from += grid_.pitch) copy(batch, row, i, from);
      }
    } else {
#pragma unroll 1
      for (int row = 0; row < batch_rows; ++row) {
        const int y = fold(first_row + row, grid_.height, boundary_);
#pragma unroll
        for (int i = 0; i < lane_cells; ++i) copy(batch, row, i, &grid_(y, columns_[i]));
      }
    }
    __pipeline_commit();
  }

 private:
  __device__ static void copy(Batch& batch, int row, int i, const float* from) {
    __pipeline_memcpy_async(reinterpret_cast<float*>(batch[row]) + i * warp_size + lane_index(), from,
                            sizeof(float));
  }

  Grid<const float> grid_;
  Heat::Boundary boundary_;
  int columns_[lane_cells];
};

__device__ inline Cells diffuse(const Cells& north, const Cells& here, const Cells& south,
                                const Physics& physics) {
  const float west_of_lane = __shfl_up_sync(all_lanes, here.at[lane_cells - 1], 1);
  const float east_of_lane = __shfl_down_sync(all_lanes, here.at[0], 1);
  Cells next;
#pragma unroll
  for (int i = 0; i < lane_cells; ++i) {
    const float west = i == 0 ? west_of_lane : here.at[i - 1];
    const float east = i == lane_cells - 1 ? east_of_lane : here.at[i + 1];
    next.at[i] = diffuse(here.at[i], west, east, north.at[i], south.at[i], physics);
  }
  return next;
}

__device__ inline void hold_edges(Cells& next, const Cells& here, int y, int x, const Grid<float>& grid) {
#pragma unroll
  for (int i = 0; i < lane_cells; ++i) {
    if (on_edge(y, grid.height) || on_edge(x + i, grid.width)) next.at[i] = here.at[i];
  }
}

template <int steps, bool fixed_edges>
__global__ void __launch_bounds__(warp_size, warps_per_multiprocessor)
    step_strips(Grid<const float> from, Grid<float> to, Physics physics, int strips_across,
                int strip_height) {
  const int left = blockIdx.x % strips_across * strip_width(steps);
  const int right = min(left + strip_width(steps), to.width);
  const int top = blockIdx.x / strips_across * strip_height;
  const int bottom = min(top + strip_height, to.height);
  const int x = left - halo_for(steps) + lane_index() * lane_cells;

  __shared__ Batch batches[2];
  const Fetcher fetcher(from, left - halo_for(steps), physics.boundary);
  fetcher.request(batches[0], top - steps);

  // Rows are padded, so a last vector may reach past the grid.
  const bool has_results = x >= left && x < right;
  const Span<Cells> results = Span<float>{to.data, to.height * to.pitch}.as<Cells>();
  const Index pitch = to.pitch / lane_cells;
  Index result = (top - 2 * steps) * pitch + x / lane_cells;

  // The two newest rows of every step. Each new row completes one row of the next step, one row higher.
  Cells north[steps] = {};
  Cells here[steps] = {};
  for (int first = top - steps, turn = 0; first < bottom + steps; first += batch_rows, turn ^= 1) {
    __pipeline_wait_prior(0);
    __syncwarp();
    if (first + batch_rows < bottom + steps) fetcher.request(batches[turn ^ 1], first + batch_rows);

    // After three rows each is back in the registers where it started, so none has to be moved.
#pragma unroll 3
    for (int row = 0; row < batch_rows; ++row) {
      const int y = first + row;
      Cells south = batches[turn][row][lane_index()];
#pragma unroll
      for (int step = 0; step < steps; ++step) {
        Cells next = diffuse(north[step], here[step], south, physics);
        if (fixed_edges) hold_edges(next, here[step], y - step - 1, x, to);
        north[step] = here[step];
        here[step] = south;
        south = next;
      }
      if (has_results && y - steps >= top && y - steps < bottom) results[result] = south;
      result += pitch;
    }
  }
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::heat
