#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/cuda.cuh>

#include <algorithm>

#include "algorithms/matmul/job.cuh"
#include "primitives/reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul {

/// A block's threads multiply the terms of one entry, and then add in pairs. They read b down a column.
__global__ void multiply_by_blocks(Factor a, Factor b, Grid<float> product) {
  for (Index entry = blockIdx.x; entry < Index{product.width} * product.height; entry += gridDim.x) {
    const auto row = static_cast<int>(entry / product.width);
    const auto column = static_cast<int>(entry % product.width);
    float mine = 0;
    for (auto term = static_cast<int>(threadIdx.x); term < a.width; term += static_cast<int>(blockDim.x))
      mine = fmaf(a(row, term), b(term, column), mine);
    const float sum = reduce_block(Sum<float>{}, mine);
    if (threadIdx.x == 0) product(row, column) = sum;
    __syncthreads();
  }
}

struct BlockPerEntry final : MatmulJob {
  using MatmulJob::MatmulJob;

  void compute() override {
    gpu.launch<multiply_by_blocks>({.blocks = std::min<Index>(product.size(), 1 << 30),
                                    .threads = std::min<Index>(round_up(shapes.b.rows(), warp_size), 256)},
                                   a, b, product);
  }
};

Variant block_per_entry() {
  return variant.job<BlockPerEntry>({"block-per-entry", "a block for each entry, with a pairwise sum"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul
