#include <gpuduel/option.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/error.hpp>

#include "core/words.hpp"

namespace gpuduel {
namespace {

template <class T>
void parse_number(std::string_view text, T& value, std::string_view kind) {
  const std::string_view digits = text.starts_with('+') ? text.substr(1) : text;
  const char* const last = std::to_address(digits.end());
  const auto [end, error] = std::from_chars(std::to_address(digits.begin()), last, value);
  if (error == std::errc::result_out_of_range) throw InputError(fmt::format("'{}' is out of range", text));
  if (error != std::errc{} || end != last) throw InputError(fmt::format("'{}' is not {}", text, kind));
}

Index parse_extent(std::string_view text) {
  const bool is_power = text.starts_with("2^");
  std::uint64_t number = 0;
  from_text(is_power ? text.substr(2) : text, number);
  const double value = is_power ? std::exp2(static_cast<double>(number)) : static_cast<double>(number);
  if (value > max_elements) {
    throw InputError(fmt::format("{} is past the limit of {} values", text, max_elements));
  }
  return static_cast<Index>(value);
}

}  // namespace

void from_text(std::string_view text, bool& value) { value = position_of(text, {"false", "true"}) == 1; }
void from_text(std::string_view text, std::int32_t& value) { parse_number(text, value, "a whole number"); }
void from_text(std::string_view text, std::int64_t& value) { parse_number(text, value, "a whole number"); }
void from_text(std::string_view text, float& value) { parse_number(text, value, "a number"); }
void from_text(std::string_view text, double& value) { parse_number(text, value, "a number"); }

void from_text(std::string_view text, std::uint64_t& value) {
  parse_number(text, value, "a whole number from 0 up");
}

std::vector<std::string> detail::split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == separator) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

std::vector<Index> parse_size(std::string_view text) {
  std::vector<Index> extents;
  try {
    for (const std::string& part : split(text, 'x')) extents.push_back(parse_extent(part));
  } catch (const InputError& error) {
    throw InputError(fmt::format("bad size '{}': {} (write N, 2^k or WxH)", text, error.what()));
  }
  return extents;
}

int detail::position_of(std::string_view text, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end())
    throw InputError(fmt::format("'{}' is not one of {}", text, fmt::join(names, ", ")));
  return static_cast<int>(found - names.begin());
}

}  // namespace gpuduel
