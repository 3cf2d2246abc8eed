#include <gpuduel/algorithms/transpose.hpp>
#include <gpuduel/gl.hpp>

#include "algorithms/transpose/grids.hpp"

namespace gpuduel::gl::transpose {

struct Textbook final : Grids<1> {
  using Grids::Grids;

  Program gather = gpu.program("transpose/values.frag", {{"FOLDED", folded}});

  void compute() override {
    gather.draw({.into = to.texture(),
                 .textures = {{"grid", from.texture()}},
                 .uniforms = {{"blocks", from.blocks()}},
                 .turns = 2});
  }
};

Variant textbook() { return variant.job<Textbook>({"textbook", "a fragment for each value"}); }

}  // namespace gpuduel::gl::transpose
