#include <gpuduel/algorithms/transpose.hpp>
#include <gpuduel/gl.hpp>

#include "algorithms/transpose/grids.hpp"

namespace gpuduel::gl::transpose {

/// The work is in "transpose/scatter.vert". The fragment shader only writes what a point brings.
struct Scatter final : Grids<1> {
  using Grids::Grids;

  Program send = gpu.program({.fragment = "compact/scatter.frag",
                              .defines = {{"FOLDED", folded}},
                              .vertex = "transpose/scatter.vert"});

  void compute() override {
    const Texture& target = to.texture();
    send.draw({.into = target,
               .textures = {{"grid", from.texture()}},
               .uniforms = {{"blocks", from.blocks()},
                            {"target_size", glm::ivec2(target.width(), target.height())}},
               .points = target.size()});
  }
};

Variant scatter() { return variant.job<Scatter>({"scatter", "a point carries each value to its place"}); }

}  // namespace gpuduel::gl::transpose
