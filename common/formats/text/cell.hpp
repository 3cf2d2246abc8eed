#pragma once

#include <cstdint>
#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel::formats {

/// What one field of a text file holds.
struct Cell {
  enum class Kind {
    missing,
    number,
    not_finite,  ///< nan or inf.
    decorated,   ///< Meant as a number, but with a currency, a percent sign or thousands separators.
    text,
  };

  explicit Cell(std::string_view field);

  bool is_number() const { return kind == Kind::number || kind == Kind::not_finite; }
  bool is_nan() const { return kind == Kind::not_finite && (magnitude[0] == 'n' || magnitude[0] == 'N'); }
  bool has_digits() const { return kind == Kind::number || kind == Kind::decorated; }

  Kind kind = Kind::text;
  bool negative = false;
  std::string_view magnitude;  ///< The text after the sign.
  char decimal_mark = 0;       ///< '.', ',' or none.

  /// A number's size is digits x 10^exponent; a little more when `cut`, as its digits overflowed.
  std::uint64_t digits = 0;
  Index exponent = 0;
  bool cut = false;
};

/// Whether the text is a number with thousands separators, as 1,234 or 1.234,5 or 1 234 may be.
bool could_be_grouped(std::string_view text);

/// Rounds a number once, to nearest. False if it is out of T's range, or a fraction where T is an integer.
template <Element T>
bool parse_number(const Cell& cell, T& value);

/// Whether `value`, written to as many digits as the cell has, would differ from it.
bool loses_digits(const Cell& cell, float value);
bool loses_digits(const Cell& cell, double value);

}  // namespace gpuduel::formats
