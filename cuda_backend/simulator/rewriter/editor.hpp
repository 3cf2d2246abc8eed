#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "tokens.hpp"

namespace gpuduel::simulator {

bool is_any(const Token& token, std::initializer_list<std::string_view> texts);

/// As a C++ string literal.
std::string literal(std::string_view text);

/// Changes only the text of tokens, and so never the line breaks between them.
class Editor {
 public:
  Editor(std::string_view source, std::string_view file_name);

  int count() const { return static_cast<int>(tokens_.size()); }

  /// As it was in the source. Past either end it is empty.
  Token at(int i) const { return i >= 0 && i < count() ? tokens_[i] : Token{}; }

  /// What takes its place.
  std::string& text(int i) { return texts_[i]; }

  /// The other end of the brackets that open or close at `i`, or `i` itself for any other token.
  int partner(int i) const;

  /// Throws InputError, with the token's file and line.
  [[noreturn]] void refuse(int i, const std::string& problem) const;

  std::string result() const;

 private:
  std::size_t offset(int i) const { return at(i).text.data() - source_.data(); }

  std::string_view source_;
  std::string_view file_name_;
  std::vector<Token> tokens_;
  std::vector<std::string> texts_;
};

}  // namespace gpuduel::simulator
