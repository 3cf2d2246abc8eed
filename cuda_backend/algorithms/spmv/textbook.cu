#include "algorithms/spmv/job.cuh"
#include "primitives/pairwise_stack.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::spmv {

/// A warp takes as long as its longest row, and its lanes read entries that lie a row apart.
__global__ void multiply_rows(Rows rows, Span<const float> weights, Span<const float> x, Span<float> y) {
  const Index row = thread_index();
  if (row >= rows.count()) return;
  const auto [first, end] = rows[row];
  PairwiseStack sum;
  for (int entry = first; entry < end; ++entry) sum.add(weights[entry] * x[rows.indices[entry]]);
  y[row] = sum.total();
}

struct Textbook final : SpmvJob {
  using SpmvJob::SpmvJob;

  void compute() override { gpu.launch<multiply_rows>(thread_per(y.size()), rows, weights, x, y); }
};

Variant textbook() { return variant.job<Textbook>({"textbook", "a thread for each row"}); }

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::spmv
