#include "report/markup.hpp"

#include <array>
#include <bit>
#include <cmath>

namespace gpuduel::app {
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

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t code = take_character(text);
    if (code >= '\t' && code <= '\r') {
      shown += ' ';
    } else {
      shown += is_unprintable(code) ? "\uFFFD" : before.substr(0, before.size() - text.size());
    }
  }
  return shown;
}

std::string markdown_text(std::string_view text) {
  const std::string plain = printable(text);
  std::string escaped;
  for (std::size_t at = 0; at < plain.size(); ++at) {
    // Many renderers make a link of a bare address, and an emoji of :word:.
    const bool starts_link = (plain[at] == ':' && at + 1 < plain.size() && plain[at + 1] != ' ') ||
                             (plain[at] == '.' && escaped.ends_with("www"));
    if (starts_link || is_one_of(plain[at], "\\`*_[]<>|&~#$")) escaped += '\\';
    escaped += plain[at];
    if (plain[at] == '@') escaped += "<!-- -->";  // A backslash does not stop a mail link.
  }
  return escaped;
}

std::string csv_text(std::string_view text) {
  std::string quoted = "\"";
  bool may_start_cell = true;
  for (const char letter : printable(text)) {
    if (may_start_cell && is_one_of(letter, "=+-@")) quoted += '\'';
    // Where the comma is the decimal mark, spreadsheets split at semicolons, even inside these quotes.
    may_start_cell = letter == ';' || (may_start_cell && is_one_of(letter, " \""));
    quoted.append(letter == '"' ? 2 : 1, letter);
  }
  return quoted + '"';
}

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : printable(text)) {
    if (is_one_of(letter, "\"\\")) quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

Markup::Markup(std::string_view text) {
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&': code_ += "&amp;"; break;
      case '<': code_ += "&lt;"; break;
      case '>': code_ += "&gt;"; break;
      case '"': code_ += "&quot;"; break;
      case '\'': code_ += "&#39;"; break;
      default: code_ += letter;
    }
  }
}

Markup::Markup(double number) : code_(fmt::format("{}", std::round(number * 10) / 10)) {}

Markup Markup::verbatim(std::string code) {
  Markup piece;
  piece.code_ = std::move(code);
  return piece;
}

}  // namespace gpuduel::app
