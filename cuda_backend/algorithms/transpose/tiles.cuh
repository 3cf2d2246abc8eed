// A block turns a tile around in shared memory, so that it both reads and writes along rows.
#pragma once

#include <gpuduel/algorithms/transpose.hpp>
#include <gpuduel/cuda.cuh>

#include "core/plain_job.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::transpose {

/// The source's column and row at which this block's tile starts. Blocks are numbered along x only, because
/// a launch has at most 65,535 along y. Neighbouring blocks write neighbouring tiles.
__device__ inline int2 tile_corner(int height, int side) {
  const unsigned tiles_down = (height + side - 1) / side;
  return {static_cast<int>(blockIdx.x / tiles_down) * side, static_cast<int>(blockIdx.x % tiles_down) * side};
}

inline Index tile_count(const AnyArray& grid, int side) {
  return ceil_div(grid.columns(), side) * ceil_div(grid.rows(), side);
}

inline constexpr int warps = 8;

/// A column of a tile 32 words wide lies in one bank, and takes 32 turns to read. One word of padding spreads
/// it over all banks.
template <class T, int padding>
__global__ void transpose_tiles(Grid<const T> from, Grid<T> to) {
  __shared__ T tile[warp_size][warp_size + padding];
  const auto [left, top] = tile_corner(from.height, warp_size);
  const int lane = lane_index();
#pragma unroll
  for (int turn = 0; turn < warp_size / warps; ++turn) {
    const int y = turn * warps + warp_index();
    if (top + y < from.height && left + lane < from.width) tile[y][lane] = from(top + y, left + lane);
  }
  __syncthreads();
#pragma unroll
  for (int turn = 0; turn < warp_size / warps; ++turn) {
    const int x = turn * warps + warp_index();
    if (top + lane < from.height && left + x < from.width) to(left + x, top + lane) = tile[lane][x];
  }
}

template <class T, int padding>
struct Tiles final : PlainJob<Transpose, Workspace> {
  using PlainJob::PlainJob;

  Buffer<T> from = gpu.input<T>("grid", shapes.grid.shape());
  Buffer<T> to = gpu.output<T>("grid", {shapes.grid.columns(), shapes.grid.rows()});

  void upload(const Input& input) override { from.upload(input.grid); }

  void compute() override {
    gpu.launch<transpose_tiles<T, padding>>(
        {.blocks = tile_count(shapes.grid, warp_size), .threads = warps * warp_size}, from, to);
  }

  Output download() override { return {.grid = to.download()}; }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::transpose
