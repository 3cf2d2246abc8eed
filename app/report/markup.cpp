#include "report/markup.hpp"

#include <cmath>

#include "core/printable.hpp"

namespace gpuduel::app {
namespace {

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

}  // namespace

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
