#pragma once

#include <gpuduel/cuda.cuh>

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// Adds terms that come one at a time in `reduce`'s order: (a + b) + (c + d), and so on. It keeps a partial
/// sum for each set bit of their count, and adds two where counting carries.
template <int bits = 31>
class PairwiseStack {
 public:
  __device__ void add(float term) {
    const unsigned before = count_++;
#pragma unroll
    for (int bit = 0; bit < bits; ++bit) {
      const bool carries = (before >> bit) % 2 == 1;
      if (carries) term = sums_[bit] + term;
      sums_[bit] = term;
      if (!carries) return;
    }
  }

  __device__ float total() const {
    float sum = 0;
#pragma unroll
    for (int bit = 0; bit < bits && count_ >> bit != 0; ++bit) {
      if ((count_ >> bit) % 2 == 1) sum = sums_[bit] + sum;
    }
    return sum;
  }

 private:
  /// The loops are unrolled so that these can be registers.
  float sums_[bits] = {};
  unsigned count_ = 0;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
