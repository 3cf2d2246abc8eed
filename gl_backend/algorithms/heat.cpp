#include <gpuduel/algorithms/heat.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>
#include <array>
#include <optional>

namespace gpuduel::gl {
namespace {

class HeatJob : public Job<Heat> {
 public:
  void upload(const Input& input) override { input_.upload(input.grid); }

 protected:
  HeatJob(Workspace& gpu, const Input& shapes, Packing packing)
      : gpu_(gpu),
        steps_(shapes.steps),
        size_(shapes.grid.columns(), shapes.grid.rows()),
        rates_(shapes.ax, shapes.ay),
        boundary_(static_cast<Index>(shapes.boundary)),
        input_(gpu.input({.name = "grid", .shape = shapes.grid.shape(), .packing = packing})) {}

  Workspace& gpu_;
  int steps_;
  glm::ivec2 size_;
  glm::vec2 rates_;
  Index boundary_;
  Texture input_;
};

/// One fragment for each cell, one pass for each step.
class Textbook final : public HeatJob {
 public:
  Textbook(Workspace& gpu, const Input& shapes)
      : HeatJob(gpu, shapes, {}),
        field_(gpu.ping_pong({.name = "grid", .shape = shapes.grid.shape()}, Role::output)),
        step_(gpu.program("heat/step.frag", {{"BOUNDARY", boundary_}})) {}

  void compute() override {
    if (steps_ == 0) gpu_.copy(field_.front(), input_);
    for (int step = 0; step < steps_; ++step) {
      const Texture& from = step == 0 ? input_ : field_.front();
      step_.draw({.into = field_.back(),
                  .textures = {{"field", from}},
                  .uniforms = {{"size", size_}, {"rates", rates_}}});
      field_.swap();
    }
  }

  Output download() override { return {.grid = field_.front().download<float>()}; }

 private:
  PingPong field_;
  Program step_;
};

/// One fragment for 32 cells, one pass for four steps, on a grid with a margin in place of edge cases.
class Blocks final : public HeatJob {
 public:
  Blocks(Workspace& gpu, const Input& shapes)
      : HeatJob(gpu, shapes, blocks),
        margin_(static_cast<int>(round_up(std::min(steps_, steps_per_margin), 4)) + 4),
        output_(gpu.output({.name = "grid", .shape = shapes.grid.shape(), .packing = blocks})),
        field_(
            gpu.ping_pong({.name = "grid with margin",
                           .shape = {shapes.grid.rows() + 2 * margin_, shapes.grid.columns() + 2 * margin_},
                           .packing = blocks})),
        reframe_(gpu.program("heat/reframe.frag", {{"BOUNDARY", boundary_}})),
        full_pass_(steps_program(steps_per_pass)),
        last_pass_(steps_program(steps_ % steps_per_pass == 0 ? steps_per_pass : steps_ % steps_per_pass)) {}

  void compute() override {
    reframe(field_.front(), margin_, input_, 0);
    for (int step = 0; step < steps_; step += steps_per_pass) {
      if (step > 0 && step % steps_per_margin == 0) renew_margin();
      const Program& pass = steps_ - step >= steps_per_pass ? full_pass_ : last_pass_;
      pass.draw({.into = field_.back(),
                 .textures = {{"field", field_.front()}},
                 .uniforms = {{"size", size_}, {"margin", margin_}, {"rates", rates_}},
                 .turns = 80,
                 .region = Region{1, 1, field_.back().width() - 2, field_.back().height() - 2}});
      field_.swap();
    }
    reframe(output_, 0, field_.front(), margin_);
  }

  Output download() override { return {.grid = output_.download<float>()}; }

 private:
  static constexpr Packing blocks{.channels = 4, .planes = 8};
  static constexpr int steps_per_pass = 4;
  /// The margin goes stale from the outside: a cell with each step, and four more for the texels not drawn.
  static constexpr int steps_per_margin = 16;

  Program steps_program(int steps) {
    // Only fixed edges need code of their own.
    const bool is_fixed = boundary_ == static_cast<Index>(Heat::Boundary::fixed);
    return gpu_.program("heat/block_steps.frag", {{"BOUNDARY", is_fixed ? boundary_ : 0}, {"STEPS", steps}});
  }

  void reframe(const Texture& to, int to_margin, const Texture& from, int from_margin,
               std::optional<Region> region = {}) {
    reframe_.draw({.into = to,
                   .textures = {{"field", from}},
                   .uniforms = {{"size", size_}, {"from_margin", from_margin}, {"to_margin", to_margin}},
                   .turns = 8,
                   .region = region});
  }

  /// A pass may not sample its target, so the new margin goes to the other texture and is copied back. On a
  /// small grid, one draw over all of it is quicker than those eight.
  void renew_margin() {
    if (std::min(size_.x, size_.y) < 256) {
      reframe(field_.back(), margin_, field_.front(), margin_);
      field_.swap();
      return;
    }
    const glm::ivec2 block(4, 8);
    const glm::ivec2 all(field_.front().width(), field_.front().height());
    const glm::ivec2 begin = (margin_ + block - 1) / block;
    const glm::ivec2 end = (margin_ + size_) / block;
    const std::array sides{Region{0, 0, all.x, begin.y}, Region{0, end.y, all.x, all.y - end.y},
                           Region{0, 0, begin.x, all.y}, Region{end.x, 0, all.x - end.x, all.y}};
    for (const Region& side : sides) reframe(field_.back(), margin_, field_.front(), margin_, side);
    for (const Region& side : sides) {
      reframe_.draw({.into = field_.front(),
                     .textures = {{"field", field_.back()}},
                     .uniforms = {{"size", all * block}, {"from_margin", 0}, {"to_margin", 0}},
                     .turns = 8,
                     .region = side});
    }
  }

  int margin_;
  Texture output_;
  PingPong field_;
  Program reframe_;
  Program full_pass_;
  Program last_pass_;
};

/// A small grid has too few blocks to fill the GPU, and its margin would be a large part of the work.
std::unique_ptr<AnyJob> prepare_tuned(Workspace& gpu, const Heat::Input& shapes) {
  if (shapes.grid.size() < 150'000) return std::make_unique<Textbook>(gpu, shapes);
  return std::make_unique<Blocks>(gpu, shapes);
}

}  // namespace

void add_heat(Registry& registry) {
  const std::string stencil = "shaders/heat/diffuse.glsl";
  const std::string schedule = "gl_backend/algorithms/heat.cpp";
  registry.add(variant.job<Textbook>({"textbook",
                                      "a fragment for each cell, a pass for each step",
                                      {"shaders/heat/step.frag", stencil, schedule}}));
  const std::vector<std::string> of_blocks{"shaders/heat/block_steps.frag", "shaders/heat/reframe.frag",
                                           stencil, schedule};
  registry.add(
      variant.job<Blocks>({"blocks", "32 cells a fragment through 8 targets, 4 steps a pass", of_blocks}));
  registry.add(variant.prepared_by<Heat>(
      {"tuned", "32 cells a fragment and 4 steps a pass, unless the grid is small", of_blocks},
      prepare_tuned));
}

}  // namespace gpuduel::gl
