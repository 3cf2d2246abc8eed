#include <gpuduel/algorithms/heat.hpp>
#include <gpuduel/cuda.cuh>

#include "core/plain_job.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::heat {

// The neighbours of row or column i. Past an end lies the other end if the grid wraps, and else i itself.
__device__ int before(int i, int size, bool wraps) {
  return i > 0 ? i - 1 : (size - 1) * static_cast<int>(wraps);
}
__device__ int after(int i, int size, bool wraps) {
  return i < size - 1 ? i + 1 : i * static_cast<int>(!wraps);
}

/// One step of one cell. Blocks are numbered along x only, because a launch has at most 65,535 along y.
__global__ void step_cells(Grid<const float> from, Grid<float> to, float ax, float ay,
                           Heat::Boundary boundary, int blocks_across) {
  const int x = blockIdx.x % blocks_across * blockDim.x + threadIdx.x;
  const int y = blockIdx.x / blocks_across * blockDim.y + threadIdx.y;
  if (x >= from.width || y >= from.height) return;

  if (boundary == Heat::Boundary::fixed &&
      (x == 0 || y == 0 || x == from.width - 1 || y == from.height - 1)) {
    to(y, x) = from(y, x);
    return;
  }
  const bool wraps = boundary == Heat::Boundary::periodic;
  const float here = from(y, x);
  const float west = from(y, before(x, from.width, wraps));
  const float east = from(y, after(x, from.width, wraps));
  const float north = from(before(y, from.height, wraps), x);
  const float south = from(after(y, from.height, wraps), x);
  const float dx = (east + west) - 2 * here;
  const float dy = (south + north) - 2 * here;
  to(y, x) = (here + ax * dx) + ay * dy;
}

struct Textbook final : PlainJob<Heat, Workspace> {
  using PlainJob::PlainJob;

  Buffer<float> start = gpu.input<float>("grid", shapes.grid.shape());
  Buffer<float> result = gpu.output<float>("grid", shapes.grid.shape());
  Buffer<float> spare = gpu.scratch<float>("spare grid", shapes.grid.shape());

  void upload(const Input& input) override { start.upload(input.grid); }

  void compute() override {
    if (shapes.steps == 0) gpu.copy(result.span(), start);
    const Index across = ceil_div(shapes.grid.columns(), 32);
    const Launch cells{.blocks = across * ceil_div(shapes.grid.rows(), 8), .threads = {32, 8}};
    Grid<const float> from = start;
    for (int left = shapes.steps; left > 0; --left) {
      const Grid<float> to = left % 2 == 1 ? result : spare;  // So that the last step lands in `result`.
      gpu.launch<step_cells>(cells, from, to, shapes.ax, shapes.ay, shapes.boundary, across);
      from = to;
    }
  }

  Output download() override { return {.grid = result.download()}; }
};

Variant textbook() {
  return variant.job<Textbook>({"textbook", "a thread for each cell, a launch for each step"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::heat
