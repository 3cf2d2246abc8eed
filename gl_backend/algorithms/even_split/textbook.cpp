#include <gpuduel/algorithms/even_split.hpp>
#include <gpuduel/gl.hpp>

#include "algorithms/even_split/batches.hpp"

namespace gpuduel::gl::even_split {

struct Textbook final : InBatches</*widest_range=*/9> {
  using InBatches::InBatches;

  Program sum_each_mask = gpu.program("even_split/each_mask.frag");

  void compute() override { try_all_masks(sum_each_mask, /*turns_per_mask=*/EvenSplit::max_weights + 1); }
};

Variant textbook() { return variant.job<Textbook>({"textbook", "a fresh sum for each mask"}); }

}  // namespace gpuduel::gl::even_split
