// The radix sort orders the codes, and threads climb from the leaves; see "primitives/radix_tree.cuh".
#include "algorithms/tree/job.cuh"
#include "primitives/radix_tree.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::tree {

Variant tuned() {
  return variant.prepared_by<Tree>({"tuned", "a radix sort, then threads climb from the leaves with atomics"},
                                   prepare_job<RadixTreeBuilder<2>, RadixTreeBuilder<3>>);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::tree
