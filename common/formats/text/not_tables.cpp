#include "formats/text/not_tables.hpp"

#include <algorithm>

#include "formats/text/ascii.hpp"

namespace gpuduel::formats {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// Such as f(), f(1), f("a") or f([a]), but not f(x), which may name a column.
bool has_call(std::string_view line) {
  for (std::size_t at = line.find('(', 1); at < line.size() - 1; at = line.find('(', at + 1)) {
    const char next = line[at + 1];
    if (line[at - 1] != ' ' && (is_digit(next) || std::string_view(")[\"'").find(next) != npos)) return true;
  }
  return false;
}

bool is_code(std::string_view line) {
  const std::string_view before_brackets = line.substr(0, line.find_first_of("([\""));
  const bool assigns = before_brackets.find('=') != npos || before_brackets.find("<-") != npos;
  return assigns || has_call(line) || line.starts_with('<') || line.find('{') != npos ||
         (line.ends_with(");") && std::ranges::count(line, ';') == 1);
}

/// Such as "[m],[s]" or a title "[data]": one word in brackets, with more text after it.
bool starts_with_bracketed_name(std::string_view text) {
  const std::size_t end = text.find_first_of("[]{\",0123456789", 1);
  return end > 1 && end < text.size() - 1 && text[end] == ']';
}

}  // namespace

void refuse_json(std::string_view text, const Source& source) {
  text = trimmed(text);
  const bool is_object = text.starts_with('{') && text.ends_with('}');
  const bool is_list = text.starts_with('[') && text.ends_with(']') && !starts_with_bracketed_name(text);
  if (is_object || is_list)
    source.fail("is JSON or a list in brackets, not a table; save its numbers as .csv or .npy");
}

void refuse_code(const Record& line, const Source& source) {
  if (is_code(trimmed(line.text)))
    source.fail(line.line, excerpt(line.text) + " is code, not a table; save its numbers as .csv or .npy");
}

}  // namespace gpuduel::formats
