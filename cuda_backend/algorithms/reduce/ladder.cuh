// Five ways for a block to reduce one value from each thread, each mending one fault of the last. The steps
// follow Mark Harris, "Optimizing Parallel Reduction in CUDA". Thread 0 gets the result.
#pragma once

#include "primitives/reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

inline constexpr int rung_threads = 256;

/// Every second thread works, then every fourth: each warp goes on running for ever fewer of its lanes.
struct Divergent {
  template <class Op, class Partial>
  __device__ static Partial reduce(const Op& op, Partial* slots) {
    for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
      // A mask, because % by a variable would add the cost of a division to that of the branch.
      if ((threadIdx.x & (2 * distance - 1)) == 0)
        slots[threadIdx.x] = op(slots[threadIdx.x], slots[threadIdx.x + distance]);
      __syncthreads();
    }
    return slots[0];
  }
};

/// The first threads do the work, so whole warps fall idle. But their slots lie a stride apart, in few banks.
struct BankConflicts {
  template <class Op, class Partial>
  __device__ static Partial reduce(const Op& op, Partial* slots) {
    for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
      const unsigned slot = 2 * distance * threadIdx.x;
      if (slot < blockDim.x) slots[slot] = op(slots[slot], slots[slot + distance]);
      __syncthreads();
    }
    return slots[0];
  }
};

/// Slot i meets slot i + n/2, so neighbouring threads use neighbouring banks. That changes the order.
struct Sequential {
  template <class Op, class Partial>
  __device__ static void halve(const Op& op, Partial* slots, unsigned half) {
    if (threadIdx.x < half) slots[threadIdx.x] = op(slots[threadIdx.x], slots[threadIdx.x + half]);
  }

  template <class Op, class Partial>
  __device__ static Partial reduce(const Op& op, Partial* slots) {
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
      halve(op, slots, half);
      __syncthreads();
    }
    return slots[0];
  }
};

/// With the block's size known the loop unrolls, and the last warp waits only for itself.
struct Unrolled {
  template <class Op, class Partial>
  __device__ static void halve_to_one_warp(const Op& op, Partial* slots) {
#pragma unroll
    for (unsigned half = rung_threads / 2; half >= warp_size; half /= 2) {
      Sequential::halve(op, slots, half);
      __syncthreads();
    }
  }

  template <class Op, class Partial>
  __device__ static Partial reduce(const Op& op, Partial* slots) {
    halve_to_one_warp(op, slots);
    if (warp_index() != 0) return Op::identity;
#pragma unroll
    for (unsigned half = warp_size / 2; half > 0; half /= 2) {
      Sequential::halve(op, slots, half);
      __syncwarp();
    }
    return slots[0];
  }
};

/// The last warp leaves shared memory, and its lanes read each other's registers.
struct Shuffle {
  template <class Op, class Partial>
  __device__ static Partial reduce(const Op& op, Partial* slots) {
    Unrolled::halve_to_one_warp(op, slots);
    return warp_index() == 0 ? reduce_warp(op, slots[threadIdx.x]) : Op::identity;
  }
};

template <class Rung, class Op, class Source>
__global__ void reduce_blocks(Op op, Span<const Source> from, Span<typename Op::Partial> to) {
  __shared__ typename Op::Partial slots[rung_threads];
  slots[threadIdx.x] = leaf(op, from, thread_index());
  __syncthreads();
  const auto total = Rung::reduce(op, slots);
  if (threadIdx.x == 0) to[blockIdx.x] = total;
}

template <class Rung>
struct Blocks {
  static constexpr Index tile = rung_threads;

  template <class Op, class Source>
  static void launch(Workspace& gpu, Op op, Span<const Source> from, Span<typename Op::Partial> to) {
    gpu.launch<reduce_blocks<Rung, Op, Source>>({.blocks = to.size, .threads = rung_threads}, op, from, to);
  }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
