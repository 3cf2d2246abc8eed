// Barriers, shuffles, votes and matches: everything for which a thread waits for others.
#pragma once

#include <type_traits>

#include "engine.hpp"
#include "vectors.hpp"

namespace gpuduel::simulator {

/// Lanes trade within groups of `width`. `pick` turns a position in the group into the one to read, and a
/// lane keeps its own value when that lies outside.
template <class T, class Pick>
auto shuffle(unsigned mask, T value, int width, Pick pick) {
  static_assert(std::is_arithmetic_v<decltype(+value)>, "CUDA shuffles only numbers");
  const unsigned lane = current_lane();
  const int position = static_cast<int>(lane) & (width - 1);
  const int wanted = pick(position);
  const unsigned source = wanted >= 0 && wanted < width ? lane - position + wanted : lane;
  return from_word<decltype(+value)>(meet_warp(WarpOp::shuffle, mask, to_word(+value), source));
}

template <OneOf<int, unsigned> T>
T reduce_lanes(WarpOp op, unsigned mask, T value) {
  return static_cast<T>(meet_warp(op, mask, static_cast<std::int64_t>(value)));
}

}  // namespace gpuduel::simulator

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

[[gnu::always_inline]] inline void __syncthreads(gpuduel::simulator::Site site = {}) {
  gpuduel::simulator::meet_block(false, site);
}
[[gnu::always_inline]] inline int __syncthreads_count(int vote, gpuduel::simulator::Site site = {}) {
  return gpuduel::simulator::meet_block(vote != 0, site);
}
[[gnu::always_inline]] inline int __syncthreads_or(int vote, gpuduel::simulator::Site site = {}) {
  return gpuduel::simulator::meet_block(vote != 0, site) > 0 ? 1 : 0;
}
[[gnu::always_inline]] inline int __syncthreads_and(int vote, gpuduel::simulator::Site site = {}) {
  return gpuduel::simulator::meet_block(vote == 0, site) > 0 ? 0 : 1;
}

inline void __syncwarp(unsigned mask = ~0U) {
  gpuduel::simulator::meet_warp(gpuduel::simulator::WarpOp::sync, mask, 0);
}
inline unsigned __activemask(gpuduel::simulator::Site site = {}) {
  return gpuduel::simulator::lanes_at(site);
}
inline void __nanosleep(unsigned) { gpuduel::simulator::yield(); }
[[noreturn]] inline void __trap() { gpuduel::simulator::fail("it called __trap"); }

template <class T>
auto __shfl_sync(unsigned mask, T value, int source, int width = warpSize) {
  return gpuduel::simulator::shuffle(mask, value, width, [=](int) { return source & (width - 1); });
}

template <class T>
auto __shfl_up_sync(unsigned mask, T value, unsigned distance, int width = warpSize) {
  return gpuduel::simulator::shuffle(
      mask, value, width, [=](int position) { return position - static_cast<int>(distance % 32); });
}

template <class T>
auto __shfl_down_sync(unsigned mask, T value, unsigned distance, int width = warpSize) {
  return gpuduel::simulator::shuffle(
      mask, value, width, [=](int position) { return position + static_cast<int>(distance % 32); });
}

/// This one alone may read from an earlier group.
template <class T>
auto __shfl_xor_sync(unsigned mask, T value, int flipped, int width = warpSize) {
  const unsigned last = gpuduel::simulator::current_lane() | (width - 1);
  return gpuduel::simulator::shuffle(mask, value, warpSize, [=](int lane) {
    const int wanted = lane ^ (flipped & 31);
    return wanted <= static_cast<int>(last) ? wanted : lane;
  });
}

inline unsigned __ballot_sync(unsigned mask, int vote) {
  return static_cast<unsigned>(
      gpuduel::simulator::meet_warp(gpuduel::simulator::WarpOp::ballot, mask, vote != 0 ? 1 : 0));
}
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0 ? 1 : 0; }
inline int __all_sync(unsigned mask, int vote) { return 1 - __any_sync(mask, vote == 0 ? 1 : 0); }
inline int __uni_sync(unsigned mask, int vote) {
  return __all_sync(mask, vote) | (1 - __any_sync(mask, vote));
}

template <class T>
unsigned __match_any_sync(unsigned mask, T value) {
  return static_cast<unsigned>(gpuduel::simulator::meet_warp(gpuduel::simulator::WarpOp::match, mask,
                                                             gpuduel::simulator::to_word(+value)));
}

template <class T>
unsigned __match_all_sync(unsigned mask, T value, int* all_equal) {
  *all_equal = __match_any_sync(mask, value) == __ballot_sync(mask, 1);
  return *all_equal != 0 ? mask : 0;
}

template <class T>
auto __reduce_add_sync(unsigned mask, T value) {
  return gpuduel::simulator::reduce_lanes(gpuduel::simulator::WarpOp::add, mask, +value);
}
template <class T>
auto __reduce_min_sync(unsigned mask, T value) {
  return gpuduel::simulator::reduce_lanes(gpuduel::simulator::WarpOp::min, mask, +value);
}
template <class T>
auto __reduce_max_sync(unsigned mask, T value) {
  return gpuduel::simulator::reduce_lanes(gpuduel::simulator::WarpOp::max, mask, +value);
}
inline unsigned __reduce_and_sync(unsigned mask, unsigned value) {
  return gpuduel::simulator::reduce_lanes(gpuduel::simulator::WarpOp::bit_and, mask, value);
}
inline unsigned __reduce_or_sync(unsigned mask, unsigned value) {
  return gpuduel::simulator::reduce_lanes(gpuduel::simulator::WarpOp::bit_or, mask, value);
}
inline unsigned __reduce_xor_sync(unsigned mask, unsigned value) {
  return gpuduel::simulator::reduce_lanes(gpuduel::simulator::WarpOp::bit_xor, mask, value);
}

}  // namespace simulated_cuda
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
