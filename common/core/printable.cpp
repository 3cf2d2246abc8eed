#include "core/printable.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace gpuduel {
namespace {

constexpr char32_t replacement = 0xFFFD;

/// Removes the first character from `text`. Anything malformed counts as U+FFFD.
char32_t take_character(std::string_view& text) {
  const auto first = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  const int length = std::countl_one(first);
  if (length == 0) return first;
  if (length == 1 || length > 4) return replacement;
  char32_t code = first & 0x7FU >> length;
  for (int taken = 1; taken < length; ++taken) {
    if (text.empty() || (text.front() & 0xC0) != 0x80) return replacement;
    code = code << 6 | (text.front() & 0x3F);
    text.remove_prefix(1);
  }
  constexpr std::array<char32_t, 5> least_of_length{0, 0, 0x80, 0x800, 0x10000};
  return code < least_of_length.at(length) || code > 0x10FFFF ? replacement : code;
}

bool is_unprintable(char32_t code) {
  const auto within = [code](char32_t first, char32_t last) { return code >= first && code <= last; };
  const bool is_control = code < ' ' || within(0x7F, 0x9F);
  const bool reorders = within(0x2028, 0x202E) || within(0x2066, 0x2069);
  const bool is_no_character = within(0xD800, 0xDFFF) || within(replacement, 0xFFFF);
  return is_control || reorders || is_no_character;
}

/// White space that is not in `kept` becomes a space.
std::string printable_keeping(std::string_view kept, std::string_view text) {
  const auto is_plain = [&](char byte) {
    return (byte >= ' ' && byte <= '~') || kept.find(byte) != std::string_view::npos;
  };
  std::string shown;
  while (true) {
    const auto plain = static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
    shown += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) return shown;
    const std::string_view before = text;
    const char32_t code = take_character(text);
    if (code >= '\t' && code <= '\r') {
      shown += ' ';
    } else {
      shown += is_unprintable(code) ? "\uFFFD" : before.substr(0, before.size() - text.size());
    }
  }
}

}  // namespace

std::string printable(std::string_view text) { return printable_keeping("", text); }
std::string printable_lines(std::string_view text) { return printable_keeping("\n\t", text); }

}  // namespace gpuduel
