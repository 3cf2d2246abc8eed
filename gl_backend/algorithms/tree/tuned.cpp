// The merge sort orders the codes, and boxes come from a pyramid; see "primitives/radix_tree.hpp".
#include "algorithms/tree/job.hpp"
#include "primitives/radix_tree.hpp"

namespace gpuduel::gl::tree {
namespace {

struct Tuned final : TreeJob {
  using TreeJob::TreeJob;

  RadixTree built{gpu, count, dimensions, channels, Role::output};

  void compute() override { built.build(points); }
  Output download() override { return output_from(built.order, built.codes, built.nodes, built.boxes); }
};

}  // namespace

Variant tuned() { return variant.job<Tuned>({"tuned", "a merge sort, then boxes from a min-max pyramid"}); }

}  // namespace gpuduel::gl::tree
