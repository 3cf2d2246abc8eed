// Float arithmetic guesses a value's bin, and one look at that bin's keys confirms it.
#pragma once

#include <bit>

#include "algorithms/histogram/edges.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::histogram {

struct alignas(8) BinKeys {
  Key start;
  Key count;

  __device__ bool hold(Key key) const { return key - start < count; }
};

__device__ inline BinKeys keys_of(const Bins& bins, unsigned bin) {
  const Key end = bin == bins.last_bin ? bins.last + 1 : bins.starts[bin + 1];
  return {bins.starts[bin], end - bins.starts[bin]};
}

template <class T>
__device__ unsigned guess_bin(const Bins& bins, T value) {
  float distance = 0;
  if constexpr (std::is_same_v<T, float>) {
    distance = value - value_of_key<float>(bins.first);
  } else {
    distance = static_cast<float>(ordered_key(value) - bins.first);
  }
  return umin(__float2uint_rz(fmaf(distance, bins.scale, bins.bias)), bins.last_bin);
}

/// As ordered_key, in half the instructions. A NaN keeps a key of its own, which no bin holds.
template <class T>
__device__ Key quick_key(T value) {
  if constexpr (std::is_same_v<T, float>) {
    const auto bits = std::bit_cast<Key>(value);
    return static_cast<std::int32_t>(bits) < 0 ? 0 - bits : bits + sign_bit;
  } else {
    return ordered_key(value);
  }
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::histogram
