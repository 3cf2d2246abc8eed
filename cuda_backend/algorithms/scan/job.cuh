// The job of every CUDA scan, the peer's included.
#pragma once

#include <gpuduel/algorithms/scan.hpp>

#include "primitives/block_scan.cuh"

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

/// Picks the operation that an input asks for.
template <template <class...> class Method>
std::unique_ptr<AnyJob> prepare_scan(Workspace& gpu, const Scan::Input& shapes) {
  const auto job = [&]<class Op>(Op op) -> std::unique_ptr<AnyJob> {
    return std::make_unique<ScanJob<Op, Method<Op>>>(gpu, shapes, op);
  };
  return with_32_bit_type(shapes.values.type(), [&]<class T>(T) {
    return shapes.op == Scan::Op::sum ? job(Add<T>{}) : job(Best<T>{.largest = shapes.op == Scan::Op::max});
  });
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
