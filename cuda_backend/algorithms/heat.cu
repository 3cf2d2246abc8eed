#include <gpuduel/algorithms/heat.hpp>
#include <gpuduel/cuda.cuh>

#include <algorithm>

#include "algorithms/heat/stencil.cuh"
#include "algorithms/heat/strips.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

using namespace heat;
using Boundary = Heat::Boundary;

// Textbook: one thread for each cell, one launch for each step.

__global__ void step_cells(Grid<const float> from, Grid<float> to, Physics physics, int blocks_across) {
  const int x = blockIdx.x % blocks_across * blockDim.x + threadIdx.x;
  const int y = blockIdx.x / blocks_across * blockDim.y + threadIdx.y;
  if (x >= from.width || y >= from.height) return;

  if (physics.boundary == Boundary::fixed && (on_edge(x, from.width) || on_edge(y, from.height))) {
    to(y, x) = from(y, x);
    return;
  }
  const bool wraps = physics.boundary == Boundary::periodic;
  const auto before = [wraps](int index, int size) { return index > 0 ? index - 1 : (size - 1) * wraps; };
  const auto after = [wraps](int index, int size) { return index < size - 1 ? index + 1 : index * !wraps; };
  to(y, x) = diffuse(from(y, x), from(y, before(x, from.width)), from(y, after(x, from.width)),
                     from(before(y, from.height), x), from(after(y, from.height), x), physics);
}

/// Runs passes back and forth between two grids, so that the last one lands in the output.
class HeatJob : public Job<Heat> {
 public:
  HeatJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        physics_{shapes.ax, shapes.ay, shapes.boundary},
        steps_(shapes.steps),
        input_(gpu.input<float>("grid", shapes.grid.shape(), rgba)),
        output_(gpu.output<float>("grid", shapes.grid.shape(), rgba)),
        spare_(gpu.scratch<float>("spare grid", shapes.grid.shape(), rgba)) {}

  void upload(const Input& input) override { input_.upload(input.grid); }
  Output download() override { return {.grid = output_.download()}; }

  void compute() override {
    int passes = 0;
    for (int left = steps_; left > 0; left -= steps_in_pass(left)) ++passes;
    if (passes == 0) gpu_.copy(output_.span(), input_);

    Grid<const float> from = input_;
    for (int left = steps_; left > 0; left -= steps_in_pass(left)) {
      const Grid<float> to = passes-- % 2 == 1 ? output_ : spare_;
      pass(from, to, steps_in_pass(left));
      from = to;
    }
  }

 protected:
  virtual int steps_in_pass(int steps_left) const = 0;
  virtual void pass(Grid<const float> from, Grid<float> to, int steps) = 0;

  Workspace& gpu_;
  Physics physics_;

 private:
  int steps_;
  Buffer<float> input_;
  Buffer<float> output_;
  Buffer<float> spare_;
};

class Textbook final : public HeatJob {
 public:
  using HeatJob::HeatJob;

 private:
  int steps_in_pass(int) const override { return 1; }

  void pass(Grid<const float> from, Grid<float> to, int) override {
    // Blocks are numbered along one axis, because a launch's second axis ends at 65,535.
    const Index across = ceil_div(to.width, 32);
    gpu_.launch<step_cells>({.blocks = across * ceil_div(to.height, 8), .threads = {32, 8}}, from, to,
                            physics_, across);
  }
};

class Tuned final : public HeatJob {
 public:
  using HeatJob::HeatJob;

 private:
  int steps_in_pass(int steps_left) const override {
    if (steps_left >= most_steps) return most_steps;
    return steps_left >= 4 ? 4 : 1;
  }

  void pass(Grid<const float> from, Grid<float> to, int steps) override {
    if (steps == most_steps) launch<most_steps>(from, to);
    if (steps == 4) launch<4>(from, to);
    if (steps == 1) launch<1>(from, to);
  }

  /// As few strips as fill the GPU once, and fewer on a small grid, because each one repeats 2 * steps rows
  /// of its neighbours.
  template <int steps>
  void launch(Grid<const float> from, Grid<float> to) {
    const bool fixed_edges = physics_.boundary == Boundary::fixed;
    const Index across = ceil_div(to.width, strip_width(steps));
    const Index rows_each = across * to.height / gpu_.multiprocessors();
    const Index room =
        gpu_.multiprocessors() *
        std::clamp<Index>(rows_each / (Index{3} * steps), 1, strips_per_multiprocessor(steps, fixed_edges));
    const Index height = std::max<Index>(ceil_div(to.height, std::max<Index>(room / across, 1)), 4);
    const Launch strips{.blocks = across * ceil_div(to.height, height), .threads = strip_threads};
    if (fixed_edges) {
      gpu_.launch<step_strips<steps, true>>(strips, from, to, physics_, across, height);
    } else {
      gpu_.launch<step_strips<steps, false>>(strips, from, to, physics_, across, height);
    }
  }
};

}  // namespace

void add_heat(Registry& registry) {
  const std::string jobs = "cuda_backend/algorithms/heat.cu";
  const std::string stencil = "cuda_backend/algorithms/heat/stencil.cuh";
  registry.add(
      variant.job<Textbook>({"textbook", "a thread for each cell, a launch for each step", {jobs, stencil}}));
  registry.add(variant.job<Tuned>({"tuned",
                                   "blocks stream down strips, many steps a pass in registers",
                                   {"cuda_backend/algorithms/heat/strips.cuh", stencil, jobs}}));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
