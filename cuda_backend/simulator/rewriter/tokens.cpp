#include "tokens.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include "line_markers.hpp"

namespace gpuduel::simulator {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_in_word(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return std::isalnum(code) != 0 || letter == '_' || code >= 0x80;
}

std::size_t length_through(std::string_view rest, std::string_view ending, std::size_t from) {
  const std::size_t found = rest.find(ending, from);
  return found == std::string_view::npos ? rest.size() : found + ending.size();
}

/// A backslash that joins two lines, or 0.
std::size_t splice_length(std::string_view rest) {
  if (rest.starts_with("\\\r\n")) return 3;
  return rest.starts_with("\\\n") ? 2 : 0;
}

/// A comment, a splice or a space, or 0.
std::size_t gap_length(std::string_view rest) {
  if (rest.starts_with("/*")) return length_through(rest, "*/", 2);
  if (rest.starts_with("//")) {
    std::size_t end = 2;
    while (end < rest.size() && rest[end] != '\n')
      end += std::max<std::size_t>(splice_length(rest.substr(end)), 1);
    return end;
  }
  return std::isspace(static_cast<unsigned char>(rest.front())) != 0 ? 1 : splice_length(rest);
}

/// A quote that is never closed, as in `#error can't`, ends with its line.
std::size_t quoted_length(std::string_view rest) {
  for (std::size_t end = 1; end < rest.size(); ++end) {
    if (rest[end] == '\n') return end;
    if (rest[end] == rest.front()) return end + 1;
    if (rest[end] == '\\') end += std::max<std::size_t>(splice_length(rest.substr(end)), 2) - 1;
  }
  return rest.size();
}

/// A name, a number such as 1'000, or a raw string.
std::size_t word_length(std::string_view rest) {
  std::size_t end = 1;
  while (end < rest.size() && (is_in_word(rest[end]) || (is_digit(rest.front()) && rest[end] == '\''))) ++end;
  const std::string_view word = rest.substr(0, end);
  const bool is_raw = word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
  if (!is_raw || !rest.substr(end).starts_with('"')) return end;
  const std::size_t open = rest.find('(', end);
  return length_through(rest, ")" + std::string(rest.substr(end + 1, open - end - 1)) + '"', open);
}

std::size_t token_length(std::string_view rest) {
  if (rest.front() == '"' || rest.front() == '\'') return quoted_length(rest);
  if (is_in_word(rest.front())) return word_length(rest);
  return rest.starts_with("::") || rest.starts_with("->") || rest.starts_with("##") ? 2 : 1;
}

}  // namespace

bool Token::is_name() const {
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_in_word);
}

std::vector<Token> tokenise(std::string_view source) {
  std::vector<Token> tokens;
  int directives = 0;
  bool in_directive = false;
  while (!source.empty()) {
    std::size_t length = gap_length(source);
    if (source.front() == '\n') in_directive = false;
    if (!in_directive && is_line_marker(source)) length = length_through(source, "\n", 0);
    if (length == 0) {
      if (source.front() == '#' && !in_directive) {
        in_directive = true;
        ++directives;
      }
      length = token_length(source);
      tokens.push_back({source.substr(0, length), in_directive ? directives : 0});
    }
    source.remove_prefix(length);
  }
  return tokens;
}

}  // namespace gpuduel::simulator
