// Each level folds the upper half of the slots onto the lower half, so no two lanes share a bank. That
// changes the order of the additions.
#include "algorithms/reduce/ladder.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce {
namespace {

template <class Op, class Source>
__global__ void reduce_sequential(Op op, Span<const Source> from, Span<typename Op::Partial> to) {
  __shared__ typename Op::Partial slots[ladder_threads];
  slots[threadIdx.x] = leaf(op, from, thread_index());
  __syncthreads();

  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    halve(op, slots, half);
    __syncthreads();
  }
  if (threadIdx.x == 0) to[blockIdx.x] = slots[0];
}

struct Sequential {
  static constexpr Index tile = ladder_threads;

  template <class Op, class Source>
  static void launch(Workspace& gpu, Op op, Span<const Source> from, Span<typename Op::Partial> to) {
    gpu.launch<reduce_sequential<Op, Source>>({.blocks = to.size, .threads = tile}, op, from, to);
  }
};

}  // namespace

Variant sequential() {
  return reduce_by<Sequential>(
      {.name = "sequential", .idea = "sequential addressing: i with i + n/2", .rule = Rule::within_bound});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce
