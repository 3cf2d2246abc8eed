// What the radix sorts share: each pass moves the keys between a spare list and the output.
#pragma once

#include <optional>

#include <gpuduel/algorithms/sort.hpp>
#include <gpuduel/cuda.cuh>

namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort {

/// With no indices, a key's index is its place in the list.
template <class T>
struct KeyList {
  Span<T> keys;
  Span<unsigned> indices;
};

template <class T>
class RadixJob : public Job<Sort> {
 public:
  RadixJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        with_indices_(shapes.indices),
        unsorted_(gpu.input<T>("keys", {shapes.keys.size()})),
        keys_(gpu.output<T>("sorted keys", {count()})),
        indices_(gpu.output<unsigned>("indices", {with_indices_ ? count() : 0})),
        spare_keys_(gpu.scratch<T>("spare keys", {count()})),
        spare_indices_(gpu.scratch<unsigned>("spare indices", {indices_.size()})) {}

  void upload(const Input& input) final { unsorted_.upload(input.keys); }

  Output download() final {
    return {.keys = keys_.download(),
            .indices = with_indices_ ? std::optional(indices_.download()) : std::nullopt};
  }

 protected:
  Workspace& gpu() const { return gpu_; }
  Index count() const { return unsorted_.size(); }
  bool with_indices() const { return with_indices_; }

  /// An even number of passes ends in the output.
  KeyList<T> after_passes(int passes) const {
    if (passes == 0) return {.keys = unsorted_};
    if (passes % 2 == 0) return {.keys = keys_, .indices = indices_};
    return {.keys = spare_keys_, .indices = spare_indices_};
  }

 private:
  Workspace& gpu_;
  bool with_indices_;
  Buffer<T> unsorted_;
  Buffer<T> keys_;
  Buffer<unsigned> indices_;
  Buffer<T> spare_keys_;
  Buffer<unsigned> spare_indices_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort
