#include <gpuduel/algorithms/heat.hpp>
#include <gpuduel/gl.hpp>

#include "core/plain_job.hpp"

namespace gpuduel::gl::heat {

struct Textbook final : PlainJob<Heat, Workspace> {
  using PlainJob::PlainJob;

  Texture start = gpu.input({.name = "grid", .shape = shapes.grid.shape()});
  PingPong field = gpu.ping_pong({.name = "grid", .shape = shapes.grid.shape()}, Role::output);
  Program step_cells = gpu.program("heat/step.frag", {{"BOUNDARY", static_cast<Index>(shapes.boundary)}});

  void upload(const Input& input) override { start.upload(input.grid); }

  void compute() override {
    if (shapes.steps == 0) gpu.copy(field.front(), start);
    for (int step = 0; step < shapes.steps; ++step) {
      const Texture& from = step == 0 ? start : field.front();
      step_cells.draw({.into = field.back(),
                       .textures = {{"field", from}},
                       .uniforms = {{"size", glm::ivec2(shapes.grid.columns(), shapes.grid.rows())},
                                    {"rates", glm::vec2(shapes.ax, shapes.ay)}}});
      field.swap();
    }
  }

  Output download() override { return {.grid = field.front().download<float>()}; }
};

Variant textbook() {
  return variant.job<Textbook>({"textbook", "a fragment for each cell, a pass for each step"});
}

}  // namespace gpuduel::gl::heat
