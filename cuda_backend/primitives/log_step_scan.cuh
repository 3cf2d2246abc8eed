// Hillis and Steele's scan, as the lectures show it: log n launches, each over all the values.
#pragma once

#include <gpuduel/cuda.cuh>

#include "numerics/doubling.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// Each value takes in the one `distance` before it. An exclusive scan reads its input shifted by one.
template <class Op>
__global__ void scan_step(Op op, Span<const typename Op::Value> from, Span<typename Op::Value> to,
                          Index distance, int shift) {
  const Index i = thread_index();
  const auto partial_at = [&](Index index) { return index < 0 ? op.identity : op.lift(from[index]); };
  if (i < to.size) to[i] = op.lower(op(partial_at(i - shift - distance), partial_at(i - shift)));
}

template <class Op>
class LogStepScan {
 public:
  using Value = typename Op::Value;

  LogStepScan(Workspace& gpu, Index count, Op op = {})
      : gpu_(gpu), op_(op), spare_(gpu.scratch<Value>("partial scan", {count})) {}

  void run(Span<const Value> from, Span<Value> to, bool is_exclusive) const {
    for (const DoublingStep& step : doubling_steps(1, from.size)) {
      const Span<Value> target = step.writes_result ? to : spare_.span();
      gpu_.launch<scan_step<Op>>(thread_per(from.size), op_, from, target, step.left,
                                 is_exclusive && step.left == 1 ? 1 : 0);
      from = target;
    }
  }

 private:
  Workspace& gpu_;
  Op op_;
  Buffer<Value> spare_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
