// The job of the tuned scan and of the peer.
#pragma once

#include "primitives/scan_operations.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

template <class Op, class Method>
class ScanJob final : public Job<Scan> {
 public:
  ScanJob(Workspace& gpu, const Input& shapes, Op op)
      : exclusive_(shapes.exclusive),
        values_(gpu.input<typename Op::Value>("values", {shapes.values.size()})),
        scanned_(gpu.output<typename Op::Value>("values", {shapes.values.size()})),
        method_(gpu, shapes.values.size(), op) {}

  void upload(const Input& input) override { values_.upload(input.values); }
  void compute() override { method_.run(values_, scanned_, exclusive_); }
  Output download() override { return {.values = scanned_.download()}; }

 private:
  bool exclusive_;
  Buffer<typename Op::Value> values_;
  Buffer<typename Op::Value> scanned_;
  Method method_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
