// A tree in shared memory. Every second thread works, then every fourth: each warp goes on running for ever
// fewer of its lanes.
#include "algorithms/reduce/ladder.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce {
namespace {

template <class Op, class Source>
__global__ void reduce_divergent(Op op, Span<const Source> from, Span<typename Op::Partial> to) {
  __shared__ typename Op::Partial slots[ladder_threads];
  slots[threadIdx.x] = leaf(op, from, thread_index());
  __syncthreads();

  for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
    // A mask, because % by a variable would add the cost of a division to that of the branch.
    if ((threadIdx.x & (2 * distance - 1)) == 0)
      slots[threadIdx.x] = op(slots[threadIdx.x], slots[threadIdx.x + distance]);
    __syncthreads();
  }
  if (threadIdx.x == 0) to[blockIdx.x] = slots[0];
}

struct Divergent {
  static constexpr Index tile = ladder_threads;

  template <class Op, class Source>
  static void launch(Workspace& gpu, Op op, Span<const Source> from, Span<typename Op::Partial> to) {
    gpu.launch<reduce_divergent<Op, Source>>({.blocks = to.size, .threads = tile}, op, from, to);
  }
};

}  // namespace

Variant divergent() {
  return reduce_by<Divergent>({"divergent", "a tree in shared memory, with divergent branches"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce
