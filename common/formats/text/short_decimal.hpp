#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include <gpuduel/array.hpp>

#include "formats/text/ascii.hpp"

namespace gpuduel::formats {

template <class T, int count>
inline constexpr std::array<T, count> powers_of_ten = [] {
  std::array<T, count> powers{};
  long double power = 1;
  for (T& each : powers) each = static_cast<T>(std::exchange(power, power * 10));
  return powers;
}();

/// The common number at full speed: digits x 10^exponent, with no more digits than 64 bits hold.
/// std::from_chars does not give those digits, and telling without them whether a float has lost any takes
/// up to four times as long.
struct ShortDecimal {
  static constexpr int most_digits = std::numeric_limits<std::uint64_t>::digits10;
  /// Enough for any normal float.
  static constexpr int exponent_limit = 64;

  bool negative = false;
  std::uint64_t digits = 0;
  int exponent = 0;

  /// Moves `at` past the number. False if there is none of this kind. A `mark` of zero allows no fraction.
  bool scan(const char*& at, const char* end, char mark) {
    negative = at != end && *at == '-';
    at += negative ? 1 : 0;
    const Index whole = add_digits(at, end, digits);
    Index fraction = 0;
    if (end - at >= 2 && *at == mark && is_digit(at[1])) fraction = add_digits(++at, end, digits);
    if (whole == 0 || whole + fraction > most_digits) return false;
    exponent = -static_cast<int>(fraction);
    if (end - at < 2 || (*at != 'e' && *at != 'E')) return true;
    return scan_power(++at, end);
  }

  /// False when the value does not fit or needs more care.
  template <Element T>
  bool convert(T& value) const {
    if constexpr (std::integral<T>) {
      std::uint64_t size = digits;
      if (exponent != 0) {
        if (exponent > 0 || -exponent > most_digits) return false;
        const std::uint64_t one = powers_of_ten<std::uint64_t, most_digits + 1>[-exponent];
        if (digits % one != 0) return false;
        size = digits / one;
      }
      value = static_cast<T>(negative ? -size : size);
      return size <= std::numeric_limits<T>::max() && (std::signed_integral<T> || !negative);
    } else {
      const double power = powers_of_ten<double, exponent_limit>[std::abs(exponent)];
      const double size =
          exponent < 0 ? static_cast<double>(digits) / power : static_cast<double>(digits) * power;
      value = static_cast<T>(negative ? -size : size);
      // Clinger's shortcut: when both operands are exact, a double is rounded once.
      if (std::same_as<T, double>) return digits < std::uint64_t{1} << 53 && std::abs(exponent) <= 22;
      // Otherwise it is within three of its last places. That matters only half way between two floats.
      constexpr std::uint64_t half_way = 1 << 28;
      const bool is_near_half_way = (std::bit_cast<std::uint64_t>(size) + 4 - half_way) % (2 * half_way) <= 8;
      return digits == 0 || (!is_near_half_way && size >= std::numeric_limits<float>::min() &&
                             size <= std::numeric_limits<float>::max());
    }
  }

  /// Whether the normal float nearest to this number, written to as many places, has the same digits.
  bool is_kept_by(float value) const {
    if (digits < 1'000'000 || is_six_digits_padded()) return true;  // A float always keeps six.
    const long double power = powers_of_ten<long double, exponent_limit>[std::abs(exponent)];
    const long double scaled = exponent < 0 ? std::abs(value) * power : std::abs(value) / power;
    return std::abs(scaled - digits) <= 0.5L + scaled * 0x1p-62L;
  }

 private:
  static Index add_digits(const char*& at, const char* end, std::uint64_t& sum) {
    const char* const start = at;
    for (; at != end && is_digit(*at); ++at) sum = sum * 10 + (*at - '0');
    return at - start;
  }

  bool scan_power(const char*& at, const char* end) {
    const bool is_small = *at == '-';
    if (is_small || *at == '+') ++at;
    std::uint64_t power = 0;
    const Index length = add_digits(at, end, power);
    if (length == 0 || length > 3) return false;
    exponent += is_small ? -static_cast<int>(power) : static_cast<int>(power);
    return std::abs(exponent) < exponent_limit;
  }

  /// NumPy writes 0.1 as 1.000000000000000056e-01: the rest is the rounding error of a double.
  bool is_six_digits_padded() const {
    constexpr std::uint64_t sixth_place = 10'000'000'000'000;
    const std::uint64_t rounding = digits >> 53;
    return digits >= 100'000 * sixth_place && (digits + rounding) % sixth_place <= 2 * rounding;
  }
};

}  // namespace gpuduel::formats
