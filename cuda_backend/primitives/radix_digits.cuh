// The digits of a radix sort, and how a warp puts a row of 32 keys in order by one of them.
#pragma once

#include <gpuduel/cuda.cuh>

#include "numerics/ordered_key.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::radix_sort {

inline constexpr int digit_bits = 8;
inline constexpr int radix = 1 << digit_bits;
inline constexpr int digits_per_key = 4;

/// Digit 0 is the lowest.
template <class T>
__device__ unsigned digit_of(T key, unsigned position) {
  return __byte_perm(ordered_key(key), 0, 0x4440 + position);
}

/// The lanes for which `bit` is zero or not zero just as it is for this one.
__device__ inline unsigned lanes_agreeing(unsigned bit) {
#ifdef __CUDA_ARCH__
  // The C++ below, in two instructions. Votes keep the logic unit busy, so the multiplier takes the
  // complement, as -x - 1. A constant -1 would be folded back into logic, so it comes from gridDim.y.
  unsigned lanes = 0;
  asm volatile(
      "{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, -1;"
      "  @!set mad.lo.s32 %0, %0, %2, %2; }"
      : "=&r"(lanes)
      : "r"(bit), "r"(-static_cast<int>(gridDim.y)));
  return lanes;
#else
  const unsigned votes = __ballot_sync(all_lanes, bit != 0 ? 1 : 0);
  return bit != 0 ? votes : ~votes;
#endif
}

__device__ inline unsigned in_all_three(unsigned a, unsigned b, unsigned c) {
#ifdef __CUDA_ARCH__
  // One instruction, where the compiler would use two.
  asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(a) : "r"(b), "r"(c));
  return a;
#else
  return a & b & c;
#endif
}

/// Gives the lanes that share a digit that digit's next slots, in the order of the lanes.
__device__ inline unsigned take_slot(unsigned* next_slots, unsigned digit) {
  unsigned peers = all_lanes;
#pragma unroll
  for (int bit = 0; bit < digit_bits; bit += 2) {
    const unsigned in_this_bit = lanes_agreeing(digit & (1U << bit));
    peers = in_all_three(peers, in_this_bit, lanes_agreeing(digit & (2U << bit)));
  }

  const unsigned lower_lanes = (1U << lane_index()) - 1;
  const bool is_last_peer = peers <= 2 * lower_lanes + 1;
  const unsigned slot = next_slots[digit] + __popc(peers & lower_lanes);
  __syncwarp();
  if (is_last_peer) next_slots[digit] = slot + 1;
  __syncwarp();
  return slot;
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::radix_sort
