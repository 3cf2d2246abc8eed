// What the ladder's five kernels share. Each reduces one value a thread in shared memory, and mends one fault
// of the one before it in order.txt. They follow Mark Harris, "Optimizing Parallel Reduction in CUDA".
#pragma once

#include "algorithms/reduce/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce {

inline constexpr int ladder_threads = 256;

/// Slot i meets slot i + half, so neighbouring threads use neighbouring banks.
template <class Op, class Partial>
__device__ void halve(const Op& op, Partial* slots, unsigned half) {
  if (threadIdx.x < half) slots[threadIdx.x] = op(slots[threadIdx.x], slots[threadIdx.x + half]);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce
