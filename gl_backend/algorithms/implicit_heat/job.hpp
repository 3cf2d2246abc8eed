// What both GL variants have: the grids, and the steps.
#pragma once

#include <gpuduel/algorithms/implicit_heat.hpp>
#include <gpuduel/gl.hpp>

#include "core/plain_job.hpp"

namespace gpuduel::gl::implicit_heat {

template <Packing packing>
struct DiffusionJob : PlainJob<ImplicitHeat, Workspace> {
  using PlainJob::PlainJob;

  Texture start = gpu.input(like_grid("grid"));
  Texture conductivity = gpu.input(like_grid("conductivity"));
  Texture half_step = gpu.scratch(like_grid("solved rows"));
  Texture result = gpu.output(like_grid("grid"));

  /// Solves every row, or every column.
  virtual void solve(const Texture& from, const Texture& into, bool along_rows) = 0;

  void upload(const Input& input) override {
    start.upload(input.grid);
    conductivity.upload(input.conductivity_or_ones());
  }

  void compute() override {
    if (shapes.steps == 0) gpu.copy(result, start);
    for (int step = 0; step < shapes.steps; ++step) {
      solve(step == 0 ? start : result, half_step, true);
      solve(half_step, result, false);
    }
  }

  Output download() override { return {.grid = result.download<float>()}; }

  TextureSpec like_grid(const char* name) const {
    return {.name = name, .shape = shapes.grid.shape(), .packing = packing};
  }
};

}  // namespace gpuduel::gl::implicit_heat
