#include "formats/text/cell.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <string>

#include "formats/arrays/conversion.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/short_decimal.hpp"

namespace gpuduel::formats {
namespace {

constexpr std::uint64_t most_digits = std::numeric_limits<std::uint64_t>::max();

constexpr std::string_view minus_signs[] = {"-", "\u2212", "\u2013"};
constexpr std::string_view wide_spaces[] = {"\u00A0", "\u2009", "\u202F"};
constexpr std::string_view group_separators[] = {",",      ".",      " ",      "'",     "_",
                                                 "\u2019", "\u00A0", "\u2009", "\u202F"};
constexpr std::string_view decorations[] = {"$", "€", "£", "¥", "₹", "%", "(",  ")", "[",
                                            "]", "{", "}", "<", ">", "=", "\"", "*"};
constexpr std::string_view missing_marks[] = {"",     "NA",   "N/A",    "n/a",   "#N/A", "NULL",
                                              "null", "None", "<NA>",   "\\N",   "--",   "-",
                                              "?",    ".",    "\u2013", "\u2014"};

/// Removes one of the prefixes, if the text starts with any.
bool take(std::string_view& text, std::span<const std::string_view> prefixes) {
  const auto found = std::ranges::find_if(prefixes, [&](auto prefix) { return text.starts_with(prefix); });
  if (found == prefixes.end()) return false;
  text.remove_prefix(found->size());
  return true;
}

/// Removes a sign, and returns whether it was a minus.
bool take_sign(std::string_view& text) {
  if (text.empty() || is_digit(text.front())) return false;
  if (text.front() != '+') return take(text, minus_signs);
  text.remove_prefix(1);
  return false;
}

Index skip_digits(std::string_view& text) {
  const Index count = std::ranges::find_if_not(text, is_digit) - text.begin();
  text.remove_prefix(count);
  return count;
}

/// Moves digits from the text into the cell, and returns how many there were.
Index take_digits(std::string_view& text, Cell& cell) {
  std::uint64_t digits = cell.digits;
  Index count = 0;
  for (; count < std::ssize(text) && is_digit(text[count]); ++count) {
    const unsigned digit = text[count] - '0';
    if (digits < most_digits / 10 || (digits == most_digits / 10 && digit <= most_digits % 10 && !cell.cut)) {
      digits = digits * 10 + digit;
    } else {
      ++cell.exponent;
      cell.cut |= digit != 0;
    }
  }
  cell.digits = digits;
  text.remove_prefix(count);
  return count;
}

bool scan_decimal(std::string_view text, Cell& cell) {
  Index count = take_digits(text, cell);
  // A comma is a decimal mark only between digits.
  if (text.starts_with('.') || (count > 0 && text.size() > 1 && text[0] == ',' && is_digit(text[1]))) {
    cell.decimal_mark = text.front();
    text.remove_prefix(1);
    const Index places = take_digits(text, cell);
    cell.exponent -= places;
    count += places;
  }
  if (count == 0 || text.empty()) return count > 0;

  // Fortran writes 1.5D+03.
  if (to_lower(text.front()) != 'e' && (to_lower(text.front()) != 'd' || cell.decimal_mark == 0))
    return false;
  text.remove_prefix(1);
  const bool negative = take_sign(text);
  if (text.empty() || !std::ranges::all_of(text, is_digit)) return false;
  constexpr Index far_out_of_range = Index{1} << 40;
  const Index power = std::min(parse_count(text).value_or(far_out_of_range), far_out_of_range);
  cell.exponent += negative ? -power : power;
  return true;
}

bool is_not_finite(std::string_view text) {
  return equal_in_any_case(text, "nan") || equal_in_any_case(text, "inf") ||
         equal_in_any_case(text, "infinity");
}

bool is_decorated(std::string_view text) {
  if (text.starts_with(',') || text.ends_with(',')) return false;
  const bool like_a_date = std::ranges::count(text, '.') > 1 && !could_be_grouped(text);
  Index digits = 0;
  while (!text.empty()) {
    const Index run = skip_digits(text);
    digits += run;
    if (run > 0 || take(text, group_separators) || take(text, decorations)) continue;
    // A sign between digits belongs to a date or a code.
    if (!take(text, minus_signs) || (digits > 0 && !text.empty())) return false;
  }
  return digits > 0 && !like_a_date;
}

std::string_view without_wide_spaces(std::string_view text) {
  while (take(text, wide_spaces)) text = trimmed(text);
  for (const std::string_view space : wide_spaces) {
    while (text.ends_with(space)) text = trimmed(text.substr(0, text.size() - space.size()));
  }
  return text;
}

template <std::integral T>
bool parse_integer(const Cell& cell, T& value) {
  if (cell.kind != Cell::Kind::number || cell.cut) return false;
  std::uint64_t size = cell.digits;
  for (Index power = cell.exponent; power < 0 && size != 0; ++power, size /= 10) {
    if (size % 10 != 0) return false;
  }
  for (Index power = cell.exponent; power > 0 && size != 0; --power, size *= 10) {
    if (size > most_digits / 10) return false;
  }
  using Limits = std::numeric_limits<T>;
  const std::uint64_t greatest = cell.negative ? -static_cast<std::uint64_t>(Limits::min()) : Limits::max();
  value = static_cast<T>(cell.negative ? -size : size);
  return size <= greatest;
}

std::optional<ShortDecimal> as_short_decimal(const Cell& cell) {
  if (cell.kind != Cell::Kind::number || cell.cut || std::abs(cell.exponent) >= ShortDecimal::exponent_limit)
    return std::nullopt;
  return ShortDecimal{
      .negative = cell.negative, .digits = cell.digits, .exponent = static_cast<int>(cell.exponent)};
}

/// The number as std::from_chars wants it, with a point, an 'e' and an ASCII minus.
std::string plain_spelling(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    if (take(text, minus_signs)) plain += '-';
    const char c = to_lower(text.front());
    plain += c == ',' ? '.' : c;
    if (c == 'd') plain.back() = 'e';
    text.remove_prefix(1);
  }
  return plain;
}

template <std::floating_point T>
bool parse_float(const Cell& cell, T& value) {
  const std::string_view text = cell.magnitude;
  std::from_chars_result result = std::from_chars(text.data(), text.data() + text.size(), value);
  if (result.ptr != text.data() + text.size()) {
    const std::string plain = plain_spelling(cell.magnitude);
    result = std::from_chars(plain.data(), plain.data() + plain.size(), value);
  }
  if (result.ec != std::errc{}) {
    if (cell.exponent >= 0) return false;
    value = 0;  // Too small, not too large.
  }
  if (cell.negative) value = -value;
  return true;
}

}  // namespace

Cell::Cell(std::string_view field) {
  if (!field.empty() && ((field.front() | field.back()) & 0x80) != 0) field = without_wide_spaces(field);
  magnitude = field;
  negative = take_sign(magnitude);
  if (scan_decimal(magnitude, *this)) {
    kind = Kind::number;
  } else if (std::ranges::find(missing_marks, field) != std::end(missing_marks)) {
    kind = Kind::missing;
  } else if (is_not_finite(magnitude)) {
    kind = Kind::not_finite;
  } else if (is_decorated(magnitude)) {
    kind = Kind::decorated;
  }
}

bool could_be_grouped(std::string_view text) {
  take_sign(text);
  if (text.starts_with('0')) return false;
  const Index leading = skip_digits(text);
  if (leading < 1 || leading > 3) return false;
  Index groups = 0;
  while (take(text, group_separators)) {
    if (skip_digits(text) != 3) break;  // The decimal places.
    ++groups;
  }
  return groups > 0 && text.empty();
}

template <Element T>
bool parse_number(const Cell& cell, T& value) {
  if constexpr (std::integral<T>) {
    return parse_integer(cell, value);
  } else {
    const std::optional<ShortDecimal> number = as_short_decimal(cell);
    return (number && number->convert(value)) || parse_float(cell, value);
  }
}

template bool parse_number(const Cell&, float&);
template bool parse_number(const Cell&, double&);
template bool parse_number(const Cell&, std::int32_t&);
template bool parse_number(const Cell&, std::uint32_t&);
template bool parse_number(const Cell&, std::int64_t&);
template bool parse_number(const Cell&, std::uint64_t&);

bool loses_digits(const Cell& cell, float value) {
  if (cell.digits == 0) return false;
  if (value == 0) return true;
  const std::optional<ShortDecimal> number = as_short_decimal(cell);
  if (number && std::isnormal(value) && number->is_kept_by(value)) return false;
  double wide = 0;
  parse_float(cell, wide);
  const double half_last_place = std::pow(10.0, static_cast<double>(cell.exponent)) / 2;
  return std::abs(wide - value) > half_last_place && !reads_the_same(value, wide);
}

bool loses_digits(const Cell& cell, double value) {
  if (cell.digits == 0) return false;
  if (value == 0) return true;
  // A long fraction was printed from a double. A long integer may be an exact count.
  const double size = std::abs(value);
  return cell.decimal_mark == 0 && cell.exponent == 0 &&
         (size >= 0x1p64 || static_cast<std::uint64_t>(size) != cell.digits);
}

}  // namespace gpuduel::formats
