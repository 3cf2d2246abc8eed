// Hillis and Steele's scan: log n launches, each with a thread for every value.
#include "numerics/doubling.hpp"
#include "primitives/scan_operations.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::scan {
namespace {

/// Each value takes in the one `distance` before it. An exclusive scan reads its input shifted by one.
template <class Op>
__global__ void scan_step(Op op, Span<const typename Op::Value> from, Span<typename Op::Value> to,
                          Index distance, int shift) {
  const Index i = thread_index();
  const auto partial_at = [&](Index index) { return index < 0 ? op.identity : op.lift(from[index]); };
  if (i < to.size) to[i] = op.lower(op(partial_at(i - shift - distance), partial_at(i - shift)));
}

template <class Op>
class LogStepJob final : public Job<Scan> {
 public:
  using Value = typename Op::Value;

  LogStepJob(Workspace& gpu, const Input& shapes, Op op)
      : gpu_(gpu),
        op_(op),
        exclusive_(shapes.exclusive),
        values_(gpu.input<Value>("values", {shapes.values.size()})),
        scanned_(gpu.output<Value>("values", {values_.size()})),
        spare_(gpu.scratch<Value>("partial scan", {values_.size()})) {}

  void upload(const Input& input) override { values_.upload(input.values); }

  void compute() override {
    Span<const Value> from = values_.span();
    for (const DoublingStep& step : doubling_steps(1, values_.size())) {
      const Buffer<Value>& to = step.writes_result ? scanned_ : spare_;
      const int shift = exclusive_ && step.left == 1 ? 1 : 0;
      gpu_.launch<scan_step<Op>>(thread_per(to.size()), op_, from, to, step.left, shift);
      from = to.span();
    }
  }

  Output download() override { return {.values = scanned_.download()}; }

 private:
  Workspace& gpu_;
  Op op_;
  bool exclusive_;
  Buffer<Value> values_;
  Buffer<Value> scanned_;
  Buffer<Value> spare_;
};

}  // namespace

Variant textbook() {
  const auto prepare = [](Workspace& gpu, const Scan::Input& shapes) {
    return with_operation(shapes,
                          [&]<class Op>(Op op) { return std::make_unique<LogStepJob<Op>>(gpu, shapes, op); });
  };
  return variant.prepared_by<Scan>({"textbook", "log n launches, each over all the values"}, prepare);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::scan
