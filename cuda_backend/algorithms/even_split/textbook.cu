#include <gpuduel/algorithms/even_split.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/even_split/search.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::even_split {

template <int count>
__device__ int sum_of(const int* weights, unsigned bits) {
  int sum = 0;
#pragma unroll
  for (int i = 0; i < count; ++i) {
    if (bits & 1U << i) sum += weights[i];
  }
  return sum;
}

/// The best of a range of masks, adding up the weights afresh for each.
__global__ void sum_each_mask(Search search) {
  const Index thread = thread_index();
  if (thread >= search.masks.size) return;
  int weights[EvenSplit::max_weights];
#pragma unroll
  for (int i = 0; i < EvenSplit::max_weights; ++i) weights[i] = search.weight(i);

  // A range is shorter than 2^32, so its masks share their high word.
  const Mask first = static_cast<Mask>(thread) << search.range_bits;
  const int high_sum = sum_of<EvenSplit::max_weights - 32>(weights + 32, first >> 32);
  const int total = search.balance_of(~Mask{0});
  unsigned least = ~0U;
  unsigned best = 0;
  for (unsigned offset = 0; offset < 1U << search.range_bits; ++offset) {
    const int sum = high_sum + sum_of<32>(weights, static_cast<unsigned>(first) + offset);
    const unsigned difference = abs(sum - (total - sum));
    if (difference < least) {
      least = difference;
      best = offset;
    }
  }
  search.differences[thread] = least;
  search.masks[thread] = first + best;
}

Variant textbook() {
  return variant.job<SearchJob<sum_each_mask, /*thread_bits=*/16, /*block_size=*/64>>(
      {"textbook", "a fresh sum for each mask"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::even_split
