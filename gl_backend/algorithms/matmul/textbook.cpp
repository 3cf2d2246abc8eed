// A fragment for each entry. A shader may not loop for long, so each instance of the draw takes one stretch
// of the terms, and blending adds the stretches up.
#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>

#include "core/plain_job.hpp"
#include "primitives/matrix.hpp"

namespace gpuduel::gl::matmul {

struct Textbook final : PlainJob<Matmul, Workspace> {
  using PlainJob::PlainJob;

  Index m = shapes.a.rows();
  Index k = shapes.b.rows();
  Index n = shapes.b.columns();
  /// If a side is longer than any texture's, the matrices are kept as lists.
  bool folded = std::max({m, k, n}) > gpu.max_side();
  Matrix a{gpu, Role::input, {.name = "a", .shape = {m, k}, .folded = folded}};
  Matrix b{gpu, Role::input, {.name = "b", .shape = {k, n}, .folded = folded}};
  Matrix product{gpu, Role::output, {.name = "product", .shape = {m, n}, .folded = folded}};
  Program multiply = gpu.program("matmul/entries.frag", {{"FOLDED", folded}});

  void upload(const Input& input) override {
    a.upload(input.a);
    b.upload(input.b);
  }

  void compute() override {
    const Index stretch = std::min<Index>(k, 2048);
    const Index stretches = ceil_div(k, stretch);
    if (stretches > 1) product.texture().clear();
    multiply.draw(
        {.into = product.texture(),
         .textures = {{"a", a.texture()}, {"b", b.texture()}},
         .uniforms = {{"blocks_of_a", a.blocks()}, {"blocks_of_b", b.blocks()}, {"stretch", stretch}},
         .turns = stretch + 1,
         .instances = stretches,
         .blend = stretches > 1 ? Blend::add : Blend::replace});
  }

  Output download() override { return {.product = product.download().as<float>()}; }
};

Variant textbook() { return variant.job<Textbook>({"textbook", "a fragment for each entry"}); }

}  // namespace gpuduel::gl::matmul
