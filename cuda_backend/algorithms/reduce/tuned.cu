// The kernel is in "primitives/tree_reduction.cuh", where other algorithms use it too.
#include "algorithms/reduce/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce {

Variant tuned() {
  return reduce_by<WideTiles>({"tuned", "16-byte loads, 32 values a thread, shuffles in the tree's order"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce
