#include "core/printable.hpp"

#include <algorithm>

#include "formats/text/unicode.hpp"

namespace gpuduel {
namespace {

constexpr wchar_t replacement = 0xFFFD;

bool is_unprintable(char32_t code) {
  const auto within = [code](char32_t first, char32_t last) { return code >= first && code <= last; };
  const bool is_control = code < ' ' || within(0x7F, 0x9F);
  const bool reorders = within(0x2028, 0x202E) || within(0x2066, 0x2069);
  const bool is_no_character = within(0xFFFE, 0xFFFF) || code > 0x10FFFF;
  return is_control || reorders || is_no_character;
}

/// White space that is not in `kept` becomes a space.
std::string printable_keeping(std::string_view kept, std::string_view text) {
  const auto is_plain = [&](char byte) {
    return (byte >= ' ' && byte <= '~') || kept.find(byte) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return std::string(text);
  std::wstring letters = formats::code_points(text);
  for (wchar_t& letter : letters) {
    if (letter >= '\t' && letter <= '\r') {
      if (!is_plain(static_cast<char>(letter))) letter = ' ';
    } else if (is_unprintable(letter)) {
      letter = replacement;
    }
  }
  return formats::utf8_of(letters);
}

}  // namespace

std::string printable(std::string_view text) { return printable_keeping("", text); }
std::string printable_lines(std::string_view text) { return printable_keeping("\n\t", text); }

}  // namespace gpuduel
