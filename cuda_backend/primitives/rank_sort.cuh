// A stable sort of a short list in one launch: each key goes behind as many keys as come before it. That is
// n^2 comparisons, but they spread over the whole GPU, and no thread waits for another block.
#pragma once

#include <cmath>
#include <functional>

#include "numerics/places.hpp"
#include "primitives/reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::rank_sort {

inline constexpr int keys_per_warp = 4;
inline constexpr int threads = 128;
/// A lane that waited for each load in turn would do little else.
inline constexpr int loads_at_once = 32;

/// Up to here the comparisons take less time than the launches of a radix sort.
inline Index longest_list(const Workspace& gpu) {
  constexpr double comparisons_per_multiprocessor = 768 * 768;
  return static_cast<Index>(std::sqrt(comparisons_per_multiprocessor * gpu.multiprocessors()));
}

/// The lanes of a warp share out the list. `indices` is empty if they are not wanted. Asking for few resident
/// blocks lets the compiler spend registers on all the loads.
template <class T>
__global__ void __launch_bounds__(threads, 4)
    rank_keys(Span<const T> keys, Span<T> sorted, Span<unsigned> indices) {
  const int count = static_cast<int>(keys.size);
  const int first = static_cast<int>(thread_index() / warp_size) * keys_per_warp;
  if (first >= count) return;

  Place places[keys_per_warp];
  unsigned before[keys_per_warp] = {};
#pragma unroll
  for (int i = 0; i < keys_per_warp; ++i)
    places[i] = place_of(ordered_key(keys[min(first + i, count - 1)]), first + i);

  for (int start = lane_index(); start < count; start += loads_at_once * warp_size) {
    // The padding has the last key and a position past the end, so it comes before nothing.
    T others[loads_at_once];
#pragma unroll
    for (int load = 0; load < loads_at_once; ++load) {
      const int other = start + load * warp_size;
      others[load] = other < count ? keys[other] : value_of_key<T>(~Key{0});
    }
#pragma unroll
    for (int load = 0; load < loads_at_once; ++load) {
      const Place place =
          place_of(ordered_key(others[load]), static_cast<unsigned>(start + load * warp_size));
#pragma unroll
      for (int i = 0; i < keys_per_warp; ++i) before[i] += place < places[i] ? 1 : 0;
    }
  }

#pragma unroll
  for (int i = 0; i < keys_per_warp; ++i) {
    const unsigned rank = reduce_warp(std::plus<>{}, before[i]);
    if (lane_index() != 0 || first + i >= count) continue;
    sorted[rank] = keys[first + i];
    if (indices.size > 0) indices[rank] = first + i;
  }
}

template <class T>
void run(Workspace& gpu, Span<const T> keys, Span<T> sorted, Span<unsigned> indices) {
  gpu.launch<rank_keys<T>>(
      {.blocks = ceil_div(keys.size, threads / warp_size * keys_per_warp), .threads = threads}, keys, sorted,
      indices);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::rank_sort
