// The host's half of shaders/matmul/stretch.glsl.
#pragma once

#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>

#include "core/plain_job.hpp"
#include "primitives/matrix.hpp"

namespace gpuduel::gl::matmul {

/// The three matrices of a product, of which one fragment computes `rows` x `columns` entries.
template <int rows, int columns>
struct InStretches : PlainJob<Matmul, Workspace> {
  using PlainJob::PlainJob;

  /// If a side is longer than any texture's, the matrices are kept as lists.
  bool folded = std::max({shapes.a.rows(), shapes.b.rows(), shapes.b.columns()}) > gpu.max_side();
  Matrix a{gpu, Role::input, spec("a", shapes.a.shape(), rows)};
  Matrix b{gpu, Role::input, spec("b", shapes.b.shape(), columns)};
  Matrix product{gpu, Role::output, spec("product", {shapes.a.rows(), shapes.b.columns()}, rows)};

  void upload(const Input& input) final {
    a.upload(input.a);
    b.upload(input.b);
  }

  Output download() final { return {.product = product.download().as<float>()}; }

  /// A fragment goes through at most `longest_stretch` blocks of a, with `turns_each` turns of its loops.
  void draw_stretches(const Program& multiply, Index longest_stretch, Index turns_each) {
    const Index stretch = std::min<Index>(longest_stretch, a.blocks().x);
    const Index stretches = ceil_div(a.blocks().x, stretch);
    if (stretches > 1) product.texture().clear();
    multiply.draw(
        {.into = product.texture(),
         .textures = {{"a", a.texture()}, {"b", b.texture()}},
         .uniforms = {{"blocks_of_a", a.blocks()}, {"blocks_of_b", b.blocks()}, {"stretch", stretch}},
         .turns = (stretch + 1) * turns_each,
         .instances = stretches,
         .blend = stretches > 1 ? Blend::add : Blend::replace});
  }

  TextureSpec spec(const char* name, const Shape& shape, int planes) const {
    return {.name = name, .shape = shape, .packing = {columns, planes}, .folded = folded};
  }
};

}  // namespace gpuduel::gl::matmul
