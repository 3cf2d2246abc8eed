// The input and the outputs, which all variants have alike.
#pragma once

#include <optional>

#include <gpuduel/algorithms/sort.hpp>
#include <gpuduel/cuda.cuh>

namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort {

template <class T>
class SortJob : public Job<Sort> {
 public:
  SortJob(Workspace& gpu, const Input& shapes)
      : with_indices_(shapes.indices),
        unsorted_(gpu.input<T>("keys", {shapes.keys.size()})),
        sorted_(gpu.output<T>("sorted keys", {shapes.keys.size()})),
        indices_(gpu.output<unsigned>("indices", {with_indices_ ? shapes.keys.size() : 0})) {}

  void upload(const Input& input) override { unsorted_.upload(input.keys); }

  Output download() final {
    return {.keys = sorted_.download(),
            .indices = with_indices_ ? std::optional(indices_.download()) : std::nullopt};
  }

 protected:
  Span<T> unsorted() const { return unsorted_; }
  Span<T> sorted() const { return sorted_; }
  /// Empty if they are not wanted.
  Span<unsigned> indices() const { return indices_; }

 private:
  bool with_indices_;
  Buffer<T> unsorted_;
  Buffer<T> sorted_;
  Buffer<unsigned> indices_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort
