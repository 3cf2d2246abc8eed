#pragma once

#include <any>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <gpuduel/array.hpp>

namespace gpuduel {

/// Option values by name, as they are typed: {{"steps", "256"}}.
using Settings = std::map<std::string, std::string>;

// An option may have any type with a from_text and a to_text. Bad text throws InputError.
void from_text(std::string_view text, bool& value);
void from_text(std::string_view text, std::int32_t& value);
void from_text(std::string_view text, std::int64_t& value);
void from_text(std::string_view text, std::uint64_t& value);
void from_text(std::string_view text, float& value);
void from_text(std::string_view text, double& value);

/// Reads "1000", "2^20", "640x480" or "8x16x32" into its numbers, in the order written.
std::vector<Index> parse_size(std::string_view text);

namespace detail {

std::vector<std::string> split(std::string_view text, char separator);

/// The position of `text` in `names`. Throws InputError, listing them, if it is not there.
int position_of(std::string_view text, const std::vector<std::string>& names);

}  // namespace detail

template <class T>
void from_text(std::string_view text, std::vector<T>& values) {
  values.clear();
  for (const std::string& part : detail::split(text, ',')) from_text(part, values.emplace_back());
}

template <class T>
void from_text(std::string_view text, std::optional<T>& value) {
  T parsed{};
  from_text(text, parsed);
  value = parsed;
}

template <class T>
std::string to_text(const std::vector<T>& values) {
  std::string text;
  for (const T& value : values) text += (text.empty() ? "" : ",") + to_text(value);
  return text;
}

template <class T>
std::string to_text(const std::optional<T>& value) {
  return value ? to_text(*value) : "";
}

/// One member of an algorithm's Input, as the command line and result files see it.
struct Option {
  std::string name;
  std::string help;
  bool is_flag = false;
  std::vector<std::string> choices;
  std::function<void(std::any& input, std::string_view text)> set;
  /// Empty text means unset.
  std::function<std::string(const std::any& input)> get;
};

/// A bool becomes a flag.
template <class Input, class T>
Option option(std::string name, T Input::* member, std::string help) {
  const auto set = [member](std::any& input, std::string_view text) {
    from_text(text, std::any_cast<Input&>(input).*member);
  };
  const auto get = [member](const std::any& input) -> std::string {
    const T& value = std::any_cast<const Input&>(input).*member;
    if constexpr (std::is_same_v<T, bool>) {
      return value ? "true" : "";
    } else {
      return to_text(value);
    }
  };
  return Option{std::move(name), std::move(help), std::is_same_v<T, bool>, {}, set, get};
}

/// An enumeration, with `names` in the order of its values.
template <class Input, class Enum>
Option choice(std::string name, Enum Input::* member, const std::vector<std::string>& names,
              std::string help) {
  const auto set = [member, names](std::any& input, std::string_view text) {
    std::any_cast<Input&>(input).*member = static_cast<Enum>(detail::position_of(text, names));
  };
  const auto get = [member, names](const std::any& input) {
    return names.at(static_cast<std::size_t>(std::any_cast<const Input&>(input).*member));
  };
  return Option{std::move(name), std::move(help), false, names, set, get};
}

}  // namespace gpuduel
