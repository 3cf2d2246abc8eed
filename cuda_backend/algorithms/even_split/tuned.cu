#include <gpuduel/algorithms/even_split.hpp>
#include <gpuduel/cuda.cuh>

#include <algorithm>

#include "algorithms/even_split/search.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::even_split {

constexpr int group_bits = 5;
constexpr int group_size = 1 << group_bits;
static_assert(group_bits <= narrowest_range);

/// Masks come in groups that differ in their lowest bits, whose effect is a table in registers. Groups follow
/// each other in Gray code order, so that each moves one weight. A mask then costs two instructions.
__global__ void walk_gray_code(Search search) {
  const Index thread = thread_index();
  if (thread >= search.masks.size) return;

  // The balance of the other weights that would make each mask of a group exactly even.
  int even_at[group_size] = {};
#pragma unroll
  for (int bit = 0; bit < group_bits; ++bit) {
    const int weight = search.weight(bit);
#pragma unroll
    for (int low = 0; low < group_size; ++low) even_at[low] += low >> bit & 1 ? -weight : weight;
  }

  const Mask first = static_cast<Mask>(thread) << search.range_bits;
  int balance = search.balance_of(first, group_bits);
  unsigned group = 0;
  // The difference in the high word and the group in the low one, so that a tie goes to the lowest group.
  std::uint64_t best = ~std::uint64_t{0};
  const unsigned groups = 1U << (search.range_bits - group_bits);
  for (unsigned step = 1; step <= groups; ++step) {
    const int bit = __ffs(static_cast<int>(step)) - 1;
    const int weight = search.weight(group_bits + bit);
    unsigned least = ~0U;
#pragma unroll
    for (const int even : even_at) least = std::min(least, __sad(balance, even, 0));
    best = std::min(best, std::uint64_t{least} << 32 | group);

    group ^= 1U << bit;
    const int moved = group >> bit & 1 ? weight : -weight;
    if (step < groups) balance = balance + moved + moved;
  }

  // Only the best group is asked which of its masks it was.
  const Mask best_group = first + (best & ~0U) * group_size;
  balance = search.balance_of(best_group, group_bits);
  int best_low = 0;
#pragma unroll
  for (int low = group_size - 1; low >= 0; --low) {
    if (__sad(balance, even_at[low], 0) == best >> 32) best_low = low;
  }
  search.differences[thread] = best >> 32;
  search.masks[thread] = best_group + best_low;
}

Variant tuned() {
  return variant.job<SearchJob<walk_gray_code, /*thread_bits=*/17, /*block_size=*/128>>(
      {"tuned", "a table for the low bits, and a Gray code for the rest"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::even_split
