#include <gpuduel/algorithms/even_split.hpp>
#include <gpuduel/gl.hpp>

#include "algorithms/even_split/batches.hpp"

namespace gpuduel::gl::even_split {

struct Tuned final : InBatches</*widest_range=*/14> {
  using InBatches::InBatches;

  Program walk_gray_code = gpu.program("even_split/gray_code.frag");

  void compute() override { try_all_masks(walk_gray_code, /*turns_per_mask=*/1); }
};

Variant tuned() {
  return variant.job<Tuned>({"tuned", "a table for the low bits, and a Gray code for the rest"});
}

}  // namespace gpuduel::gl::even_split
