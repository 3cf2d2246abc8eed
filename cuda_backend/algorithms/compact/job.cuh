// The job of the tuned compaction and of the peer.
#pragma once

#include <gpuduel/algorithms/compact.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/compact/key_filter.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

template <class T, class Method>
class CompactJob final : public Job<Compact> {
 public:
  CompactJob(Workspace& gpu, const Input& shapes)
      : keeps_(filter_for(shapes)),
        split_(shapes.split),
        values_(gpu.input<T>("values", {shapes.values.size()})),
        moved_(gpu.output<T>("values", {shapes.values.size()})),
        count_(gpu.output<std::uint32_t>("count", {1})),
        method_(gpu, shapes.values.size()) {}

  void upload(const Input& input) override { values_.upload(input.values); }
  void compute() override { method_.run(values_, keeps_, split_, moved_, count_); }

  Output download() override {
    const Index count = count_.download()[0];
    return {.values = moved_.download().first(split_ ? moved_.size() : count), .count = count};
  }

 private:
  KeyFilter keeps_;
  bool split_;
  Buffer<T> values_;
  Buffer<T> moved_;
  Buffer<std::uint32_t> count_;
  Method method_;
};

template <template <class...> class Method>
std::unique_ptr<AnyJob> prepare_compact(Workspace& gpu, const Compact::Input& shapes) {
  return with_32_bit_type(shapes.values.type(), [&]<class T>(T) -> std::unique_ptr<AnyJob> {
    return std::make_unique<CompactJob<T, Method<T>>>(gpu, shapes);
  });
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
