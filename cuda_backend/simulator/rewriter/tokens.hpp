#pragma once

#include <string_view>
#include <vector>

namespace gpuduel::simulator {

struct Token {
  /// A part of the source. Symbols come one at a time, except for `::`, `->` and `##`.
  std::string_view text;
  /// Which preprocessor directive it is in, from 1, or 0 for none.
  int directive = 0;

  bool is_name() const;
  bool operator==(std::string_view other) const { return text == other; }
};

/// Leaves out comments, white space and the preprocessor's line markers. A string or a character is one
/// token.
std::vector<Token> tokenise(std::string_view source);

}  // namespace gpuduel::simulator
