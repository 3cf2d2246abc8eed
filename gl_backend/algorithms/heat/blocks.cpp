#include <gpuduel/algorithms/heat.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>
#include <array>
#include <optional>

#include "core/plain_job.hpp"

namespace gpuduel::gl::heat {

/// One fragment for 32 cells, one pass for four steps, on a grid with a margin in place of edge cases.
struct Blocks final : PlainJob<Heat, Workspace> {
  using PlainJob::PlainJob;

  static constexpr Packing packing{.channels = 4, .planes = 8};
  static constexpr int steps_per_pass = 4;
  /// The margin goes stale from the outside: a cell with each step, and four more for the texels not drawn.
  static constexpr int steps_per_margin = 16;

  glm::ivec2 size{shapes.grid.columns(), shapes.grid.rows()};
  int margin = static_cast<int>(round_up(std::min(shapes.steps, steps_per_margin), 4)) + 4;
  Texture start = gpu.input({.name = "grid", .shape = shapes.grid.shape(), .packing = packing});
  Texture result = gpu.output({.name = "grid", .shape = shapes.grid.shape(), .packing = packing});
  PingPong field =
      gpu.ping_pong({.name = "grid with margin",
                     .shape = {shapes.grid.rows() + 2 * margin, shapes.grid.columns() + 2 * margin},
                     .packing = packing});
  Program full_pass = steps_program(steps_per_pass);
  Program last_pass =
      steps_program(shapes.steps % steps_per_pass == 0 ? steps_per_pass : shapes.steps % steps_per_pass);

  Program steps_program(int steps) {
    // Only fixed edges need code of their own.
    const Index boundary = shapes.boundary == Heat::Boundary::fixed ? static_cast<Index>(shapes.boundary) : 0;
    return gpu.program("heat/block_steps.frag", {{"BOUNDARY", boundary}, {"STEPS", steps}});
  }

  Program reframing = gpu.program("heat/reframe.frag", {{"BOUNDARY", static_cast<Index>(shapes.boundary)}});

  void upload(const Input& input) override { start.upload(input.grid); }

  void compute() override {
    reframe(field.front(), margin, start, 0);
    for (int step = 0; step < shapes.steps; step += steps_per_pass) {
      if (step > 0 && step % steps_per_margin == 0) renew_margin();
      const Program& pass = shapes.steps - step >= steps_per_pass ? full_pass : last_pass;
      pass.draw({.into = field.back(),
                 .textures = {{"field", field.front()}},
                 .uniforms = {{"size", size}, {"margin", margin}, {"rates", glm::vec2(shapes.ax, shapes.ay)}},
                 .turns = 80,
                 .region = Region{1, 1, field.back().width() - 2, field.back().height() - 2}});
      field.swap();
    }
    reframe(result, 0, field.front(), margin);
  }

  Output download() override { return {.grid = result.download<float>()}; }

  void reframe(const Texture& to, int to_margin, const Texture& from, int from_margin,
               std::optional<Region> region = {}) const {
    reframing.draw({.into = to,
                    .textures = {{"field", from}},
                    .uniforms = {{"size", size}, {"from_margin", from_margin}, {"to_margin", to_margin}},
                    .turns = 8,
                    .region = region});
  }

  /// A pass may not sample its target, so the new margin goes to the other texture and is copied back: eight
  /// draws for the four sides. On a small grid, one draw over all of it is quicker.
  void renew_margin() {
    if (std::min(size.x, size.y) < 256) {
      reframe(field.back(), margin, field.front(), margin);
      field.swap();
      return;
    }
    const glm::ivec2 block(4, 8);
    const glm::ivec2 all(field.front().width(), field.front().height());
    const glm::ivec2 begin = (margin + block - 1) / block;
    const glm::ivec2 end = (margin + size) / block;
    const std::array sides{Region{0, 0, all.x, begin.y}, Region{0, end.y, all.x, all.y - end.y},
                           Region{0, 0, begin.x, all.y}, Region{end.x, 0, all.x - end.x, all.y}};
    for (const Region& side : sides) reframe(field.back(), margin, field.front(), margin, side);
    for (const Region& side : sides) {
      reframing.draw({.into = field.front(),
                      .textures = {{"field", field.back()}},
                      .uniforms = {{"size", all * block}, {"from_margin", 0}, {"to_margin", 0}},
                      .turns = 8,
                      .region = side});
    }
  }
};

Variant blocks() {
  return variant.job<Blocks>({"blocks", "32 cells a fragment through 8 targets, 4 steps a pass"});
}

}  // namespace gpuduel::gl::heat
