#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>
#include <memory>

#include "algorithms/matmul/stretches.hpp"

namespace gpuduel::gl::matmul {

struct Blocks final : InStretches<8, 4> {
  using InStretches::InStretches;

  Program multiply = gpu.program("matmul/blocks.frag", {{"FOLDED", folded}});

  void compute() override { draw_stretches(multiply, /*longest_stretch=*/512, /*turns_each=*/16); }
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
