#include <gpuduel/algorithms/reduce.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/reduce/ladder.cuh"
#include "primitives/tree_reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

// Textbook: one launch for each level of the tree, one thread for each pair.

template <class Op, class Source>
__global__ void reduce_pairs(Op op, Span<const Source> from, Span<typename Op::Partial> to) {
  const Index pair = thread_index();
  if (pair < to.size) to[pair] = op(leaf(op, from, 2 * pair), leaf(op, from, 2 * pair + 1));
}

struct Pairs {
  static constexpr Index tile = 2;

  template <class Op, class Source>
  static void launch(Workspace& gpu, Op op, Span<const Source> from, Span<typename Op::Partial> to) {
    gpu.launch<reduce_pairs<Op, Source>>(thread_per(to.size), op, from, to);
  }
};

template <class Op, class Pass>
class ReduceJob final : public Job<Reduce> {
 public:
  ReduceJob(Workspace& gpu, Index count, Op op)
      : values_(gpu.input<typename Op::Value>("values", {count})), tree_(gpu, count, op) {}

  void upload(const Input& input) override { values_.upload(input.values); }
  void compute() override { tree_.run(values_); }
  Output download() override { return {.value = tree_.download()}; }

 private:
  Buffer<typename Op::Value> values_;
  TreeReduction<Op, Pass> tree_;
};

template <class Pass>
Variant reduce_by(VariantInfo info) {
  return variant.prepared_by<Reduce>(std::move(info), [](Workspace& gpu, const Reduce::Input& shapes) {
    return with_operation(shapes, [&]<class Op>(Op op) {
      return std::make_unique<ReduceJob<Op, Pass>>(gpu, shapes.values.size(), op);
    });
  });
}

}  // namespace

void add_reduce(Registry& registry) {
  const std::string jobs = "cuda_backend/algorithms/reduce.cu";
  const std::vector<std::string> ladder{"cuda_backend/algorithms/reduce/ladder.cuh", jobs};
  constexpr Rule reordered = Rule::within_bound;
  registry.add(reduce_by<Pairs>({"textbook", "a launch for each level of the tree", {jobs}}));
  registry.add(reduce_by<Blocks<Divergent>>(
      {"divergent", "a tree in shared memory, with divergent branches", ladder}));
  registry.add(reduce_by<Blocks<BankConflicts>>(
      {"bank-conflicts", "whole warps idle, but slots share banks", ladder}));
  registry.add(reduce_by<Blocks<Sequential>>(
      {"sequential", "sequential addressing: i with i + n/2", ladder, reordered}));
  registry.add(reduce_by<Blocks<Unrolled>>(
      {"unrolled", "unrolled, with no block barrier in the last warp", ladder, reordered}));
  registry.add(reduce_by<Blocks<Shuffle>>({"shuffle", "the last warp trades registers", ladder, reordered}));
  registry.add(reduce_by<WideTiles>(
      {"tuned",
       "16-byte loads, 32 values a thread, shuffles in the tree's order",
       {"cuda_backend/primitives/tree_reduction.cuh", "cuda_backend/primitives/reduction.cuh", jobs}}));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
