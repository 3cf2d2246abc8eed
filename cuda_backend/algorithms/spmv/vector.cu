// Bell and Garland's vector kernel (2009). The loads are coalesced, but a short row leaves most lanes idle,
// and one warp still has all of a long one.
#include "algorithms/spmv/job.cuh"
#include "primitives/pairwise_stack.cuh"
#include "primitives/reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::spmv {

__global__ void multiply_rows_by_warps(Rows rows, Span<const float> weights, Span<const float> x,
                                       Span<float> y) {
  const Index row = thread_index() / warp_size;
  if (row >= rows.count()) return;
  const auto [first, end] = rows[row];
  PairwiseStack sum;
  for (int start = first; start < end; start += warp_size) {
    const int entry = start + lane_index();
    const float product = entry < end ? weights[entry] * x[rows.indices[entry]] : 0;
    sum.add(reduce_warp(Sum<float>{}, product));
  }
  if (lane_index() == 0) y[row] = sum.total();
}

struct WarpPerRow final : SpmvJob {
  using SpmvJob::SpmvJob;

  void compute() override {
    gpu.launch<multiply_rows_by_warps>(thread_per(y.size() * warp_size), rows, weights, x, y);
  }
};

Variant vector() { return variant.job<WarpPerRow>({"vector", "a warp for each row"}); }

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::spmv
