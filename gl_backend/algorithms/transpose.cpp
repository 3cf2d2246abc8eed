#include <gpuduel/algorithms/transpose.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>

#include "parts/matrix.hpp"

namespace gpuduel::gl {
namespace {

/// A fragment turns a square of `side` x `side` values around.
class TransposeJob final : public Job<Transpose> {
 public:
  TransposeJob(Workspace& gpu, const Input& shapes, int side = 1)
      : side_(side),
        folded_(std::ranges::max(shapes.grid.shape()) > gpu.max_side()),
        from_(gpu, Role::input, spec(shapes.grid.type(), shapes.grid.shape())),
        to_(gpu, Role::output, spec(shapes.grid.type(), {shapes.grid.columns(), shapes.grid.rows()})),
        turn_(gpu.program(side == 1 ? "transpose/values.frag" : "transpose/squares.frag",
                          {{"FOLDED", folded_}})) {}

  void upload(const Input& input) override { from_.upload(input.grid); }

  void compute() override {
    turn_.draw({.into = to_.texture(),
                .textures = {{"grid", from_.texture()}},
                .uniforms = {{"blocks", from_.blocks()}},
                .turns = 2 * side_});
  }

  Output download() override { return {.grid = to_.download()}; }

 private:
  TextureSpec spec(ElementType type, const Shape& shape) const {
    return {.name = "grid",
            .type = type,
            .shape = shape,
            .packing = {side_, side_},
            .as_bits = true,
            .folded = folded_};
  }

  int side_;
  bool folded_;
  Matrix from_;
  Matrix to_;
  Program turn_;
};

/// A grid that is thinner than a square would be mostly padding.
std::unique_ptr<AnyJob> prepare_tuned(Workspace& gpu, const Transpose::Input& shapes) {
  return std::make_unique<TransposeJob>(gpu, shapes, std::ranges::min(shapes.grid.shape()) < 4 ? 1 : 4);
}

}  // namespace

void add_transpose(Registry& registry) {
  const std::string schedule = "gl_backend/algorithms/transpose.cpp";
  registry.add(variant.job<TransposeJob>(
      {"textbook", "a fragment for each value", {"shaders/transpose/values.frag", schedule}}));
  registry.add(variant.prepared_by<Transpose>(
      {"tuned", "4 x 4 values a fragment through 4 targets", {"shaders/transpose/squares.frag", schedule}},
      prepare_tuned));
}

}  // namespace gpuduel::gl
