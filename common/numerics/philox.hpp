// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): random bits as a pure function of a counter and a key,
// so threads share no state. Kernels and host code share it; shaders/common/philox.glsl is its twin.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

namespace gpuduel {

using RandomWords = std::array<std::uint32_t, 4>;

constexpr std::uint32_t high_product(std::uint32_t a, std::uint32_t b) {
#ifdef __CUDA_ARCH__
  // From a 64-bit product, nvcc makes half as many instructions again.
  if (!std::is_constant_evaluated()) return __umulhi(a, b);
#endif
  return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);
}

/// The key's first word is the low half of `seed`.
constexpr RandomWords philox(RandomWords counter, std::uint64_t seed) {
  constexpr std::uint32_t first = 0xd2511f53U;
  constexpr std::uint32_t second = 0xcd9e8d57U;
  std::array key{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)};
  for (int round = 0; round < 10; ++round) {
    counter = {high_product(counter[2], second) ^ counter[1] ^ key[0], counter[2] * second,
               high_product(counter[0], first) ^ counter[3] ^ key[1], counter[0] * first};
    key = {key[0] + 0x9e3779b9U, key[1] + 0xbb67ae85U};
  }
  return counter;
}

/// In [0, 1), with no rounding.
constexpr float fraction_of(std::uint32_t word) { return static_cast<float>(word >> 8) * 0x1p-24F; }

}  // namespace gpuduel
