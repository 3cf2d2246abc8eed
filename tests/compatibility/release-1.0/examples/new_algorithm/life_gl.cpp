#include <gpuduel/gl.hpp>

#include "life.hpp"

namespace life {

namespace gl = gpuduel::gl;

/// CMake generates it from the folder `shaders`.
const gl::ShaderFiles& shaders();

namespace {

gl::TextureSpec cells_like(const Life::Input& shapes) {
  return {.name = "cells", .type = gpuduel::ElementType::i32, .shape = shapes.cells.shape()};
}

class Textbook final : public gpuduel::Job<Life> {
 public:
  Textbook(gl::Workspace& gpu, const Input& shapes)
      : generations_(shapes.generations),
        input_(gpu.input(cells_like(shapes))),
        cells_(gpu.ping_pong(cells_like(shapes), gpuduel::Role::output)),
        step_(gpu.program({.fragment = "generation.frag", .files = &shaders()})) {}

  void upload(const Input& input) override { input_.upload(input.cells); }

  void compute() override {
    for (int generation = 0; generation < generations_; ++generation) {
      step_.draw({.into = cells_.back(), .textures = {{"cells", generation == 0 ? input_ : cells_.front()}}});
      cells_.swap();
    }
  }

  Output download() override { return {cells_.front().download<std::int32_t>()}; }

 private:
  int generations_;
  gl::Texture input_;
  gl::PingPong cells_;
  gl::Program step_;
};

}  // namespace

void add_gl_variants(gpuduel::Registry& registry) {
  registry.add(gl::variant.job<Textbook>(
      {"textbook", "a fragment for each cell", {"shaders/generation.frag", "life_gl.cpp"}}));
}

}  // namespace life
