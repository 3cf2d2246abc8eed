#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include <gpuduel/array.hpp>

#include "formats/ascii.hpp"

namespace gpuduel::formats {

/// The common number at full speed: a minus, a decimal mark, and few enough digits for a double to hold.
struct ShortDecimal {
  static constexpr int most_digits = std::numeric_limits<double>::digits10;
  static constexpr std::array<double, most_digits> powers_of_ten{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                                                 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  bool negative = false;
  std::int64_t digits = 0;
  int places = 0;

  /// Moves `at` past the number. False if there is none of this kind. A `mark` of zero allows no fraction.
  bool scan(const char*& at, const char* end, char mark) {
    negative = at != end && *at == '-';
    at += negative ? 1 : 0;
    std::uint64_t sum = 0;
    const auto add_digits = [&] {
      const char* const start = at;
      for (; at != end && is_digit(*at); ++at) sum = sum * 10 + (*at - '0');
      return at - start;
    };
    const Index whole = add_digits();
    Index fraction = 0;
    if (end - at >= 2 && *at == mark && is_digit(at[1])) {
      ++at;
      fraction = add_digits();
    }
    digits = static_cast<std::int64_t>(sum);
    places = static_cast<int>(fraction);
    return whole > 0 && whole + fraction <= most_digits;
  }

  /// False when the value does not fit or needs more care.
  template <Element T>
  bool convert(T& value) const {
    if constexpr (std::integral<T>) {
      const std::int64_t number = negative ? -digits : digits;
      value = static_cast<T>(number);
      return places == 0 && std::in_range<T>(number);
    } else {
      // Clinger's shortcut: both operands are exact, so the quotient is rounded once.
      const double size = static_cast<double>(digits) / powers_of_ten[places];
      value = static_cast<T>(negative ? -size : size);
      // Rounding again, to a float, can only go wrong from exactly half way between two floats.
      constexpr std::uint64_t half_way = 1 << 28;
      return std::same_as<T, double> || std::bit_cast<std::uint64_t>(size) % (2 * half_way) != half_way;
    }
  }

  /// Whether `value`, written to as many places, has the same digits.
  bool is_kept_by(double value) const {
    return std::abs(std::abs(value) * powers_of_ten[places] - static_cast<double>(digits)) <= 0.5;
  }
};

}  // namespace gpuduel::formats
