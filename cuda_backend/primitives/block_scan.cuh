// Scans within a warp and a block. They take any operation that has an `identity` and a call operator, those
// of a reduction too, and always combine in the same order.
#pragma once

#include "primitives/scan_operations.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// Inclusive: lane i gets the result of lanes 0 to i. All lanes must call it.
template <class Op, class Partial>
__device__ Partial scan_warp(const Op& op, Partial mine) {
#pragma unroll
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const Partial earlier = __shfl_up_sync(all_lanes, mine, distance);
    if (lane_index() >= distance) mine = op(earlier, mine);
  }
  return mine;
}

/// An exclusive scan's result for one thread, and the result of all.
template <class Partial>
struct Scanned {
  Partial before;
  Partial total;
};

template <class Op, class Partial>
__device__ Scanned<Partial> exclusive_scan_warp(const Op& op, Partial mine) {
  const Partial inclusive = scan_warp(op, mine);
  const Partial shifted = __shfl_up_sync(all_lanes, inclusive, 1);
  return {lane_index() == 0 ? Partial{op.identity} : shifted,
          __shfl_sync(all_lanes, inclusive, warp_size - 1)};
}

/// Scans one result from each warp of a block of `threads`. Put a barrier between two calls, which share
/// their memory.
template <int threads, class Op, class Partial>
__device__ Scanned<Partial> exclusive_scan_across_warps(const Op& op, Partial of_my_warp) {
  static_assert(threads % warp_size == 0);
  constexpr int warps = threads / warp_size;
  // Aligned, or the assembler's 16-byte loads take in a neighbouring variable, which racecheck reports.
  alignas(16) __shared__ Partial of_warps[warps];
  if (lane_index() == 0) of_warps[warp_index()] = of_my_warp;
  __syncthreads();

  Scanned<Partial> scanned{op.identity, op.identity};
#pragma unroll
  for (int warp = 0; warp < warps; ++warp) {
    if (warp == warp_index()) scanned.before = scanned.total;
    scanned.total = op(scanned.total, of_warps[warp]);
  }
  return scanned;
}

/// Scans one value from each thread. Put a barrier between two calls.
template <int threads, class Op, class Partial>
__device__ Scanned<Partial> exclusive_scan_block(const Op& op, Partial mine) {
  const Scanned<Partial> lanes = exclusive_scan_warp(op, mine);
  const Scanned<Partial> warps = exclusive_scan_across_warps<threads>(op, lanes.total);
  return {op(warps.before, lanes.before), warps.total};
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
