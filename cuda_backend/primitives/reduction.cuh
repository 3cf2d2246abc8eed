// Reductions within a warp and a block.
#pragma once

#include "primitives/reduce_operations.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// Neighbours first, as in the contract's tree. Every lane gets the result.
template <class Op, class Partial>
__device__ Partial reduce_warp(const Op& op, Partial mine) {
#pragma unroll
  for (int distance = 1; distance < warp_size; distance *= 2)
    mine = op(mine, __shfl_xor_sync(all_lanes, mine, distance));
  return mine;
}

/// The same tree over one result from each warp of a block. Every thread gets the result. Put a barrier
/// between two calls, which share their memory.
template <class Op, class Partial>
__device__ Partial reduce_across_warps(const Op& op, Partial of_my_warp) {
  __shared__ Partial of_warps[warp_size];
  if (lane_index() == 0) of_warps[warp_index()] = of_my_warp;
  __syncthreads();
  const bool has_warp = lane_index() * warp_size < static_cast<int>(blockDim.x);
  return reduce_warp(op, has_warp ? of_warps[lane_index()] : Op::identity);
}

template <class Op, class Partial>
__device__ Partial reduce_block(const Op& op, Partial mine) {
  return reduce_across_warps(op, reduce_warp(op, mine));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
