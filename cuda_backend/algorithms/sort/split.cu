// Radix sort by prefix counting: for each bit from the lowest, the keys with a 0 move in front of those with
// a 1.
#include "algorithms/sort/job.cuh"
#include "numerics/ordered_key.hpp"
#include "primitives/device_scan.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort {
namespace {

/// With no indices, a key's index is its place in the list.
template <class T>
struct KeyList {
  Span<T> keys;
  Span<unsigned> indices;
};

template <class T>
__global__ void flag_zeros(Span<const T> keys, int bit, Span<unsigned> flags) {
  const Index i = thread_index();
  if (i < keys.size) flags[i] = ~ordered_key(keys[i]) >> bit & 1;
}

/// `zeros[i]` counts the zeros up to and including key i.
template <class T>
__global__ void split_keys(KeyList<T> from, int bit, Span<const unsigned> zeros, KeyList<T> to) {
  const Index i = thread_index();
  if (i >= zeros.size) return;
  const T key = from.keys[i];
  const bool is_one = (ordered_key(key) >> bit & 1) != 0;
  const Index place = is_one ? zeros[zeros.size - 1] + i - zeros[i] : zeros[i] - 1;
  to.keys[place] = key;
  if (to.indices.size > 0)
    to.indices[place] = from.indices.size > 0 ? from.indices[i] : static_cast<unsigned>(i);
}

template <class T>
class SplitJob final : public SortJob<T> {
 public:
  SplitJob(Workspace& gpu, const Sort::Input& shapes)
      : SortJob<T>(gpu, shapes),
        gpu_(gpu),
        spare_keys_(gpu.scratch<T>("spare keys", {shapes.keys.size()})),
        spare_indices_(gpu.scratch<unsigned>("spare indices", {this->indices().size})),
        zeros_(gpu.scratch<unsigned>("zeros", {shapes.keys.size()})),
        scan_(gpu, shapes.keys.size()) {}

  void compute() override {
    const Launch launch = thread_per(zeros_.size());
    for (int bit = 0; bit < 32; ++bit) {
      const KeyList<T> from = after_passes(bit);
      gpu_.launch<flag_zeros<T>>(launch, from.keys, bit, zeros_);
      scan_.inclusive(zeros_, zeros_);
      gpu_.launch<split_keys<T>>(launch, from, bit, zeros_, after_passes(bit + 1));
    }
  }

 private:
  /// An even number of passes ends in the output.
  KeyList<T> after_passes(int passes) const {
    if (passes == 0) return {.keys = this->unsorted()};
    if (passes % 2 == 0) return {.keys = this->sorted(), .indices = this->indices()};
    return {.keys = spare_keys_, .indices = spare_indices_};
  }

  Workspace& gpu_;
  Buffer<T> spare_keys_;
  Buffer<unsigned> spare_indices_;
  Buffer<unsigned> zeros_;
  DeviceScan<Add<unsigned>> scan_;
};

}  // namespace

Variant split() {
  return variant.job<SplitJob>({"split", "radix sort by prefix counting, a bit at a time"},
                               &Sort::Input::keys);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort
