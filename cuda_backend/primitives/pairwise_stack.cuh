#pragma once

#include <gpuduel/cuda.cuh>

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// Adds terms that come one at a time in `reduce`'s order: (a + b) + (c + d), and so on. It keeps a partial
/// sum for each set bit of their count, and adds two where counting carries.
class PairwiseStack {
 public:
  __device__ void add(float term) {
    for (unsigned carries = count_++; carries % 2 == 1; carries /= 2) term = sums_[--depth_] + term;
    sums_[depth_++] = term;
  }

  __device__ float total() const {
    float sum = 0;
    for (int i = depth_ - 1; i >= 0; --i) sum = sums_[i] + sum;
    return sum;
  }

 private:
  float sums_[32];
  int depth_ = 0;
  unsigned count_ = 0;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
