#pragma once

#include <bit>
#include <cstdint>

namespace gpuduel {

/// Rounds to the 11 significant bits of a half-precision float, to plant the error that it would make.
inline float to_half_precision(float value) {
  constexpr std::uint32_t last_kept_bit = 1U << 13;
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) + last_kept_bit / 2) &
                              ~(last_kept_bit - 1));
}

}  // namespace gpuduel
