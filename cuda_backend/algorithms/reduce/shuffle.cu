// The last warp leaves shared memory, and its lanes read each other's registers.
#include "algorithms/reduce/ladder.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce {
namespace {

template <class Op, class Source>
__global__ void reduce_shuffle(Op op, Span<const Source> from, Span<typename Op::Partial> to) {
  __shared__ typename Op::Partial slots[ladder_threads];
  slots[threadIdx.x] = leaf(op, from, thread_index());
  __syncthreads();

#pragma unroll
  for (unsigned half = ladder_threads / 2; half >= warp_size; half /= 2) {
    halve(op, slots, half);
    __syncthreads();
  }
  if (warp_index() != 0) return;
  const auto total = reduce_warp(op, slots[threadIdx.x]);
  if (threadIdx.x == 0) to[blockIdx.x] = total;
}

struct Shuffle {
  static constexpr Index tile = ladder_threads;

  template <class Op, class Source>
  static void launch(Workspace& gpu, Op op, Span<const Source> from, Span<typename Op::Partial> to) {
    gpu.launch<reduce_shuffle<Op, Source>>({.blocks = to.size, .threads = tile}, op, from, to);
  }
};

}  // namespace

Variant shuffle() {
  return reduce_by<Shuffle>(
      {.name = "shuffle", .idea = "the last warp trades registers", .rule = Rule::within_bound});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce
