// The first threads do the work, so whole warps fall idle. But their slots lie a stride apart, in few banks.
#include "algorithms/reduce/ladder.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce {
namespace {

template <class Op, class Source>
__global__ void reduce_bank_conflicts(Op op, Span<const Source> from, Span<typename Op::Partial> to) {
  __shared__ typename Op::Partial slots[ladder_threads];
  slots[threadIdx.x] = leaf(op, from, thread_index());
  __syncthreads();

  for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
    const unsigned slot = 2 * distance * threadIdx.x;
    if (slot < blockDim.x) slots[slot] = op(slots[slot], slots[slot + distance]);
    __syncthreads();
  }
  if (threadIdx.x == 0) to[blockIdx.x] = slots[0];
}

struct BankConflicts {
  static constexpr Index tile = ladder_threads;

  template <class Op, class Source>
  static void launch(Workspace& gpu, Op op, Span<const Source> from, Span<typename Op::Partial> to) {
    gpu.launch<reduce_bank_conflicts<Op, Source>>({.blocks = to.size, .threads = tile}, op, from, to);
  }
};

}  // namespace

Variant bank_conflicts() {
  return reduce_by<BankConflicts>({"bank-conflicts", "whole warps idle, but slots share banks"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce
