// With the block's size known the loops unroll, and the last warp waits only for itself.
#include "algorithms/reduce/ladder.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce {
namespace {

template <class Op, class Source>
__global__ void reduce_unrolled(Op op, Span<const Source> from, Span<typename Op::Partial> to) {
  __shared__ typename Op::Partial slots[ladder_threads];
  slots[threadIdx.x] = leaf(op, from, thread_index());
  __syncthreads();

#pragma unroll
  for (unsigned half = ladder_threads / 2; half >= warp_size; half /= 2) {
    halve(op, slots, half);
    __syncthreads();
  }
  if (warp_index() != 0) return;
#pragma unroll
  for (unsigned half = warp_size / 2; half > 0; half /= 2) {
    halve(op, slots, half);
    __syncwarp();
  }
  if (threadIdx.x == 0) to[blockIdx.x] = slots[0];
}

struct Unrolled {
  static constexpr Index tile = ladder_threads;

  template <class Op, class Source>
  static void launch(Workspace& gpu, Op op, Span<const Source> from, Span<typename Op::Partial> to) {
    gpu.launch<reduce_unrolled<Op, Source>>({.blocks = to.size, .threads = tile}, op, from, to);
  }
};

}  // namespace

Variant unrolled() {
  return reduce_by<Unrolled>({.name = "unrolled",
                              .idea = "unrolled, with no block barrier in the last warp",
                              .rule = Rule::within_bound});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce
