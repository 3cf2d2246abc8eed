#include <gpuduel/algorithms/heat.hpp>
#include <gpuduel/cuda.cuh>

#include "core/plain_job.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::heat {

/// The row or column that stands in for i, which may lie one past either end.
__device__ int inside(int i, int size, Heat::Boundary boundary) {
  const bool wraps = boundary == Heat::Boundary::periodic;
  if (i < 0) return wraps ? size - 1 : 0;
  if (i == size) return wraps ? 0 : size - 1;
  return i;
}

/// One step of one cell. Blocks are numbered along x only, because a launch has at most 65,535 along y.
__global__ void step_cells(Grid<const float> from, Grid<float> to, float ax, float ay,
                           Heat::Boundary boundary, int blocks_across) {
  const int x = blockIdx.x % blocks_across * blockDim.x + threadIdx.x;
  const int y = blockIdx.x / blocks_across * blockDim.y + threadIdx.y;
  if (x >= from.width || y >= from.height) return;

  const float here = from(y, x);
  const bool is_edge = x == 0 || y == 0 || x == from.width - 1 || y == from.height - 1;
  if (boundary == Heat::Boundary::fixed && is_edge) {
    to(y, x) = here;
    return;
  }
  const float east = from(y, inside(x + 1, from.width, boundary));
  const float west = from(y, inside(x - 1, from.width, boundary));
  const float south = from(inside(y + 1, from.height, boundary), x);
  const float north = from(inside(y - 1, from.height, boundary), x);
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
