#include <gpuduel/algorithms/transpose.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>

#include "primitives/matrix.hpp"

namespace gpuduel::gl {
namespace {

/// Both grids, in blocks of `side` x `side` values.
class TransposeJob : public Job<Transpose> {
 public:
  void upload(const Input& input) final { from_.upload(input.grid); }
  Output download() final { return {.grid = to_.download()}; }

 protected:
  TransposeJob(Workspace& gpu, const Input& shapes, int side)
      : side_(side),
        folded_(std::ranges::max(shapes.grid.shape()) > gpu.max_side()),
        from_(gpu, Role::input, spec(shapes.grid.type(), shapes.grid.shape())),
        to_(gpu, Role::output, spec(shapes.grid.type(), {shapes.grid.columns(), shapes.grid.rows()})) {}

  int side_;
  bool folded_;
  Matrix from_;
  Matrix to_;

 private:
  TextureSpec spec(ElementType type, const Shape& shape) const {
    return {.name = "grid",
            .type = type,
            .shape = shape,
            .packing = {side_, side_},
            .as_bits = true,
            .folded = folded_};
  }
};

/// A fragment turns a block around.
class Gather final : public TransposeJob {
 public:
  Gather(Workspace& gpu, const Input& shapes, int side = 1)
      : TransposeJob(gpu, shapes, side),
        turn_(gpu.program(side == 1 ? "transpose/values.frag" : "transpose/squares.frag",
                          {{"FOLDED", folded_}})) {}

  void compute() override {
    turn_.draw({.into = to_.texture(),
                .textures = {{"grid", from_.texture()}},
                .uniforms = {{"blocks", from_.blocks()}},
                .turns = 2 * side_});
  }

 private:
  Program turn_;
};

/// A point carries each value to its place.
class Scatter final : public TransposeJob {
 public:
  Scatter(Workspace& gpu, const Input& shapes)
      : TransposeJob(gpu, shapes, 1),
        send_(gpu.program({.fragment = "compact/scatter.frag",
                           .defines = {{"FOLDED", folded_}},
                           .vertex = "transpose/scatter.vert"})) {}

  void compute() override {
    const Texture& target = to_.texture();
    send_.draw({.into = target,
                .textures = {{"grid", from_.texture()}},
                .uniforms = {{"blocks", from_.blocks()},
                             {"target_size", glm::ivec2(target.width(), target.height())}},
                .points = target.size()});
  }

 private:
  Program send_;
};

/// A grid that is thinner than a square would be mostly padding.
std::unique_ptr<AnyJob> prepare_tuned(Workspace& gpu, const Transpose::Input& shapes) {
  return std::make_unique<Gather>(gpu, shapes, std::ranges::min(shapes.grid.shape()) < 4 ? 1 : 4);
}

}  // namespace

void add_transpose(Registry& registry) {
  const std::string schedule = "gl_backend/algorithms/transpose.cpp";
  registry.add(variant.job<Gather>(
      {"textbook", "a fragment for each value", {"shaders/transpose/values.frag", schedule}}));
  registry.add(
      variant.job<Scatter>({"scatter",
                            "a point carries each value to its place",
                            {"shaders/transpose/scatter.vert", "shaders/compact/scatter.frag", schedule}}));
  registry.add(variant.prepared_by<Transpose>(
      {"tuned", "4 x 4 values a fragment through 4 targets", {"shaders/transpose/squares.frag", schedule}},
      prepare_tuned));
}

}  // namespace gpuduel::gl
