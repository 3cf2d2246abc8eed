#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>

#include "primitives/matrix.hpp"

namespace gpuduel::gl {
namespace {

struct Method {
  const char* shader;
  /// The block of the product that one fragment computes.
  Packing block;
  /// Blocks of a that one fragment goes through, and the turns that its loops take for each.
  Index stretch;
  Index turns_each;
};

constexpr Method by_entries{"matmul/entries.frag", {}, 2048, 1};
constexpr Method by_blocks{"matmul/blocks.frag", {.channels = 4, .planes = 8}, 512, 16};

class MatmulJob final : public Job<Matmul> {
 public:
  MatmulJob(Workspace& gpu, const Input& shapes, const Method& method = by_entries)
      : method_(method),
        folded_(std::max({shapes.a.rows(), shapes.b.rows(), shapes.b.columns()}) > gpu.max_side()),
        a_(gpu, Role::input, spec("a", shapes.a.shape(), method.block)),
        b_(gpu, Role::input, spec("b", shapes.b.shape(), {method.block.channels, method.block.channels})),
        product_(gpu, Role::output, spec("product", {shapes.a.rows(), shapes.b.columns()}, method.block)),
        multiply_(gpu.program(method.shader, {{"FOLDED", folded_}})) {}

  void upload(const Input& input) override {
    a_.upload(input.a);
    b_.upload(input.b);
  }

  void compute() override {
    const Index stretch = std::min<Index>(method_.stretch, a_.blocks().x);
    const Index stretches = ceil_div(a_.blocks().x, stretch);
    if (stretches > 1) product_.texture().clear();
    multiply_.draw(
        {.into = product_.texture(),
         .textures = {{"a", a_.texture()}, {"b", b_.texture()}},
         .uniforms = {{"blocks_of_a", a_.blocks()}, {"blocks_of_b", b_.blocks()}, {"stretch", stretch}},
         .turns = (stretch + 1) * method_.turns_each,
         .instances = stretches,
         .blend = stretches > 1 ? Blend::add : Blend::replace});
  }

  Output download() override { return {.product = product_.download().as<float>()}; }

 private:
  TextureSpec spec(const char* name, const Shape& shape, Packing packing) const {
    return {.name = name, .shape = shape, .packing = packing, .folded = folded_};
  }

  Method method_;
  bool folded_;
  Matrix a_;
  Matrix b_;
  Matrix product_;
  Program multiply_;
};

/// The blocks of a thin matrix would be mostly padding.
std::unique_ptr<AnyJob> prepare_tuned(Workspace& gpu, const Matmul::Input& shapes) {
  const bool is_thin = std::min({shapes.a.rows(), shapes.b.rows(), shapes.b.columns()}) < 4;
  return std::make_unique<MatmulJob>(gpu, shapes, is_thin ? by_entries : by_blocks);
}

}  // namespace

void add_matmul(Registry& registry) {
  const std::string stretch = "shaders/matmul/stretch.glsl";
  const std::string schedule = "gl_backend/algorithms/matmul.cpp";
  registry.add(variant.job<MatmulJob>(
      {"textbook", "a fragment for each entry", {"shaders/matmul/entries.frag", stretch, schedule}}));
  registry.add(variant.prepared_by<Matmul>({"tuned",
                                            "8 x 4 entries a fragment through 8 targets",
                                            {"shaders/matmul/blocks.frag", stretch, schedule}},
                                           prepare_tuned));
}

}  // namespace gpuduel::gl
