#include <gpuduel/algorithms/heat.hpp>
#include <gpuduel/cuda.cuh>

#include <algorithm>

#include "algorithms/heat/strips.cuh"
#include "core/plain_job.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::heat {

/// Runs passes of several steps back and forth between two grids, so that the last one lands in `result`.
struct Tuned final : PlainJob<Heat, Workspace> {
  using PlainJob::PlainJob;

  Physics physics{shapes.ax, shapes.ay, shapes.boundary};
  Buffer<float> start = gpu.input<float>("grid", shapes.grid.shape(), rgba);
  Buffer<float> result = gpu.output<float>("grid", shapes.grid.shape(), rgba);
  Buffer<float> spare = gpu.scratch<float>("spare grid", shapes.grid.shape(), rgba);

  void upload(const Input& input) override { start.upload(input.grid); }

  void compute() override {
    int passes = 0;
    for (int left = shapes.steps; left > 0; left -= steps_in_pass(left)) ++passes;
    if (passes == 0) gpu.copy(result.span(), start);

    Grid<const float> from = start;
    for (int left = shapes.steps; left > 0; left -= steps_in_pass(left)) {
      const Grid<float> to = passes-- % 2 == 1 ? result : spare;
      const int steps = steps_in_pass(left);
      if (steps == most_steps) launch<most_steps>(from, to);
      if (steps == 4) launch<4>(from, to);
      if (steps == 1) launch<1>(from, to);
      from = to;
    }
  }

  Output download() override { return {.grid = result.download()}; }

  static int steps_in_pass(int steps_left) {
    if (steps_left >= most_steps) return most_steps;
    return steps_left >= 4 ? 4 : 1;
  }

  /// As few strips as fill the GPU once, and fewer on a small grid, because each one repeats 2 * steps rows
  /// of its neighbours.
  template <int steps>
  void launch(Grid<const float> from, Grid<float> to) {
    const bool fixed_edges = physics.boundary == Heat::Boundary::fixed;
    const Index across = ceil_div(to.width, strip_width(steps));
    const Index rows_each = across * to.height / gpu.multiprocessors();
    const Index most_strips =
        gpu.multiprocessors() *
        std::clamp<Index>(rows_each / (Index{3} * steps), 1, strips_per_multiprocessor(steps, fixed_edges));
    const Index height = std::max<Index>(ceil_div(to.height, std::max<Index>(most_strips / across, 1)), 4);
    const Launch strips{.blocks = across * ceil_div(to.height, height), .threads = strip_threads};
    if (fixed_edges) {
      gpu.launch<step_strips<steps, true>>(strips, from, to, physics, across, height);
    } else {
      gpu.launch<step_strips<steps, false>>(strips, from, to, physics, across, height);
    }
  }
};

Variant tuned() {
  return variant.job<Tuned>({"tuned", "blocks stream down strips, many steps a pass in registers"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::heat
