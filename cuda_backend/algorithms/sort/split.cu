// Radix sort by prefix counting: for each bit from the lowest, the keys with a 0 move in front of those with
// a 1.
#include "algorithms/sort/radix_job.cuh"
#include "numerics/ordered_key.hpp"
#include "primitives/device_scan.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort {
namespace {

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
class SplitJob final : public RadixJob<T> {
 public:
  SplitJob(Workspace& gpu, const Sort::Input& shapes)
      : RadixJob<T>(gpu, shapes),
        zeros_(gpu.scratch<unsigned>("zeros", {shapes.keys.size()})),
        scan_(gpu, shapes.keys.size()) {}

  void compute() override {
    Workspace& gpu = this->gpu();
    const Launch launch = thread_per(zeros_.size());
    for (int bit = 0; bit < 32; ++bit) {
      const KeyList<T> from = this->after_passes(bit);
      gpu.launch<flag_zeros<T>>(launch, from.keys, bit, zeros_);
      scan_.inclusive(zeros_, zeros_);
      gpu.launch<split_keys<T>>(launch, from, bit, zeros_, this->after_passes(bit + 1));
    }
  }

 private:
  Buffer<unsigned> zeros_;
  DeviceScan<Add<unsigned>> scan_;
};

}  // namespace

Variant split() {
  return variant.job<SplitJob>({"split", "radix sort by prefix counting, a bit at a time"},
                               &Sort::Input::keys);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort
