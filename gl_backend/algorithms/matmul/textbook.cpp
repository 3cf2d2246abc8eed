#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/gl.hpp>

#include "algorithms/matmul/stretches.hpp"

namespace gpuduel::gl::matmul {

struct Textbook final : InStretches<1, 1> {
  using InStretches::InStretches;

  Program multiply = gpu.program("matmul/entries.frag", {{"FOLDED", folded}});

  void compute() override { draw_stretches(multiply, /*longest_stretch=*/2048, /*turns_each=*/1); }
};

Variant textbook() { return variant.job<Textbook>({"textbook", "a fragment for each entry"}); }

}  // namespace gpuduel::gl::matmul
