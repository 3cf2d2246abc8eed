// The job of the variants in which a block turns a whole tile of values into one. `Pass` launches the kernel.
#pragma once

#include <utility>

#include "primitives/tree_reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce {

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

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::reduce
