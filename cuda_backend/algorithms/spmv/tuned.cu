#include "algorithms/spmv/job.cuh"
#include "primitives/segmented_sum.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::spmv {

struct Tuned final : SpmvJob {
  using SpmvJob::SpmvJob;

  SegmentedSum<true> row_sums{gpu, shapes.matrix};

  void compute() override { row_sums.run(rows, weights, x, y); }
};

Variant tuned() {
  return variant.job<Tuned>({"tuned", "merge path: every block gets as many entries and rows together"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::spmv
