// Floats and integers as unsigned keys in NumPy's order, because float comparisons on a GPU flush subnormals
// and drop NaN. Kernels and host code share it; shaders/common/value.glsl is its twin.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace gpuduel {

using Key = std::uint32_t;

inline constexpr Key sign_bit = 0x80000000U;
inline constexpr Key nan_key = 0xffffffffU;

/// -0 gets the key of +0, and every NaN the last key.
constexpr Key ordered_key(float value) {
  const auto bits = std::bit_cast<Key>(value);
  const Key magnitude = bits & ~sign_bit;
  if (magnitude > 0x7f800000U) return nan_key;
  return bits == magnitude ? sign_bit + magnitude : sign_bit - magnitude;
}
constexpr Key ordered_key(std::int32_t value) { return static_cast<Key>(value) ^ sign_bit; }
constexpr Key ordered_key(std::uint32_t value) { return value; }

template <class T>
constexpr T value_of_key(Key key) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(key >= sign_bit ? key - sign_bit : (sign_bit - key) | sign_bit);
  } else {
    return static_cast<T>(std::is_signed_v<T> ? key ^ sign_bit : key);
  }
}

/// The winner of a min, or with `largest` of a max, has the lowest of these keys. NaN wins both.
template <class T>
constexpr Key winning_key(T value, bool largest) {
  const Key key = ordered_key(value);
  if (std::is_same_v<T, float> && key == nan_key) return 0;
  return largest ? ~key : key;
}

template <class T>
constexpr T value_of_winning_key(Key key, bool largest) {
  if (std::is_same_v<T, float> && key == 0) return value_of_key<T>(nan_key);
  return value_of_key<T>(largest ? ~key : key);
}

/// The value that changes no min, or with `largest` no max.
template <class T>
constexpr T sure_loser(bool largest) {
  using Limits = std::numeric_limits<T>;
  if constexpr (Limits::has_infinity) return largest ? -Limits::infinity() : Limits::infinity();
  return largest ? Limits::min() : Limits::max();
}

}  // namespace gpuduel
