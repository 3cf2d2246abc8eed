// A fragment for each block of 8 x 4 entries, which it writes as RGBA texels through eight targets. Long sums
// go in stretches, as in the textbook form.
#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>
#include <memory>

#include "core/plain_job.hpp"
#include "primitives/matrix.hpp"

namespace gpuduel::gl::matmul {

struct Blocks final : PlainJob<Matmul, Workspace> {
  using PlainJob::PlainJob;

  static constexpr int rows = 8;
  static constexpr int columns = 4;

  bool folded = std::max({shapes.a.rows(), shapes.b.rows(), shapes.b.columns()}) > gpu.max_side();
  Matrix a{gpu, Role::input, spec("a", shapes.a.shape(), rows)};
  Matrix b{gpu, Role::input, spec("b", shapes.b.shape(), columns)};
  Matrix product{gpu, Role::output, spec("product", {shapes.a.rows(), shapes.b.columns()}, rows)};
  Program multiply = gpu.program("matmul/blocks.frag", {{"FOLDED", folded}});

  void upload(const Input& input) override {
    a.upload(input.a);
    b.upload(input.b);
  }

  void compute() override {
    constexpr Index turns_per_block = 16;
    const Index stretch = std::min<Index>(a.blocks().x, 512);
    const Index stretches = ceil_div(a.blocks().x, stretch);
    if (stretches > 1) product.texture().clear();
    multiply.draw(
        {.into = product.texture(),
         .textures = {{"a", a.texture()}, {"b", b.texture()}},
         .uniforms = {{"blocks_of_a", a.blocks()}, {"blocks_of_b", b.blocks()}, {"stretch", stretch}},
         .turns = (stretch + 1) * turns_per_block,
         .instances = stretches,
         .blend = stretches > 1 ? Blend::add : Blend::replace});
  }

  Output download() override { return {.product = product.download().as<float>()}; }

  TextureSpec spec(const char* name, const Shape& shape, int planes) const {
    return {.name = name, .shape = shape, .packing = {columns, planes}, .folded = folded};
  }
};

Variant textbook();

/// The blocks of a thin matrix would be mostly padding.
static std::unique_ptr<AnyJob> prepare_tuned(Workspace& gpu, const Matmul::Input& shapes) {
  if (std::min({shapes.a.rows(), shapes.b.rows(), shapes.b.columns()}) < 4)
    return textbook().prepare(gpu, shapes);
  return std::make_unique<Blocks>(gpu, shapes);
}

Variant tuned() {
  return variant.prepared_by<Matmul>({"tuned", "8 x 4 entries a fragment through 8 targets"}, prepare_tuned);
}

}  // namespace gpuduel::gl::matmul
