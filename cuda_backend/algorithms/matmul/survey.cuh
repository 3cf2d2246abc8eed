// What `cuda/tensor` must know about a factor's values to choose how it multiplies them.
#pragma once

#include <algorithm>

#include "algorithms/matmul/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul {

/// The exponents of the values that can be split. Below them a low part would be flushed to zero, and above
/// them high parts might overflow in a product.
inline constexpr int least_exponent = -100;
inline constexpr int most_exponent = 62;

/// It starts as zeros.
struct Survey {
  /// How far the largest exponent lies above `least_exponent`.
  int reach;
  /// How many values do not fit a pair of halves. The count may stop once they are too many.
  int left_out;

  __host__ __device__ int largest_exponent() const { return least_exponent + reach; }
  __host__ __device__ bool can_be_split() const { return largest_exponent() <= most_exponent; }
};

/// A value that is too small counts as too large, so that one maximum tells both.
__device__ inline int reach_of(float value) {
  const unsigned size = __float_as_uint(value) << 1;  // To `==`, subnormals are zeros too.
  if (size == 0) return 0;
  const int exponent = static_cast<int>(size >> 24) - 127;
  return (exponent < least_exponent ? most_exponent + 1 : exponent) - least_exponent;
}

static __global__ void find_reach(Factor matrix, Span<Survey> survey) {
  const unsigned quads = (matrix.width + 3) / 4;
  int reach = 0;
  for (auto item = static_cast<unsigned>(thread_index()); item < matrix.height * quads;
       item += thread_count()) {
    const auto quad = static_cast<int>(item % quads);
    const Quad values = matrix.row(static_cast<int>(item / quads)).as<Quad>()[quad];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (4 * quad + i < matrix.width) reach = std::max(reach, reach_of(values.at[i]));
    }
  }

  __shared__ int of_block;
  if (threadIdx.x == 0) of_block = 0;
  __syncthreads();
  atomicMax(&of_block, reach);
  __syncthreads();
  if (threadIdx.x == 0) atomicMax(&survey[0].reach, of_block);
}

/// For a kernel that loops over `count` items: no more threads than the GPU runs at once.
inline Launch looping_over(const Workspace& gpu, Index count) {
  return thread_per(std::min(count, Index{2048} * gpu.multiprocessors()));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul
