#include <gpuduel/algorithms/transpose.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>
#include <memory>

#include "algorithms/transpose/grids.hpp"

namespace gpuduel::gl::transpose {

struct Squares final : Grids<4> {
  using Grids::Grids;

  Program turn = gpu.program("transpose/squares.frag", {{"FOLDED", folded}});

  void compute() override {
    turn.draw({.into = to.texture(),
               .textures = {{"grid", from.texture()}},
               .uniforms = {{"blocks", from.blocks()}},
               .turns = 8});
  }
};

Variant textbook();

/// A grid that is thinner than a square would be mostly padding.
static std::unique_ptr<AnyJob> prepare_tuned(Workspace& gpu, const Transpose::Input& shapes) {
  if (std::ranges::min(shapes.grid.shape()) < 4) return textbook().prepare(gpu, shapes);
  return std::make_unique<Squares>(gpu, shapes);
}

Variant tuned() {
  return variant.prepared_by<Transpose>({"tuned", "4 x 4 values a fragment through 4 targets"},
                                        prepare_tuned);
}

}  // namespace gpuduel::gl::transpose
