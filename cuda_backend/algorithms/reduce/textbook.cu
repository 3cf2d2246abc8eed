// Reduction as a binary tree: a launch for each level, and a thread for each pair.
#include <vector>

#include "primitives/reduce_operations.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce {
namespace {

template <class Op, class Source>
__global__ void reduce_pairs(Op op, Span<const Source> from, Span<typename Op::Partial> to) {
  const Index pair = thread_index();
  if (pair < to.size) to[pair] = op(leaf(op, from, 2 * pair), leaf(op, from, 2 * pair + 1));
}

template <class Op>
class PairsJob final : public Job<Reduce> {
 public:
  using Value = typename Op::Value;
  using Partial = typename Op::Partial;

  PairsJob(Workspace& gpu, Index count, Op op)
      : gpu_(gpu), op_(op), values_(gpu.input<Value>("values", {count})) {
    for (Index size = ceil_div(count, 2); size > 1; size = ceil_div(size, 2))
      levels_.push_back(gpu.scratch<Partial>("partials", {size}));
    levels_.push_back(gpu.output<Partial>("value", {1}));
  }

  void upload(const Input& input) override { values_.upload(input.values); }

  void compute() override {
    gpu_.launch<reduce_pairs<Op, Value>>(thread_per(levels_[0].size()), op_, values_, levels_[0]);
    for (std::size_t i = 1; i < levels_.size(); ++i)
      gpu_.launch<reduce_pairs<Op, Partial>>(thread_per(levels_[i].size()), op_, levels_[i - 1], levels_[i]);
  }

  Output download() override { return {.value = op_.unpack(levels_.back().download()[0])}; }

 private:
  Workspace& gpu_;
  Op op_;
  Buffer<Value> values_;
  std::vector<Buffer<Partial>> levels_;
};

}  // namespace

Variant textbook() {
  const auto prepare = [](Workspace& gpu, const Reduce::Input& shapes) {
    return with_operation(shapes, [&]<class Op>(Op op) {
      return std::make_unique<PairsJob<Op>>(gpu, shapes.values.size(), op);
    });
  };
  return variant.prepared_by<Reduce>({"textbook", "a launch for each level of the tree"}, prepare);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce
