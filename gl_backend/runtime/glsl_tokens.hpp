// Enough of GLSL's preprocessor to tell what a shader declares and uses. Judging it is left to the driver.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gpuduel::gl {

struct Token {
  std::string text;
  // Where it stands, counted from 0. What a macro yields stands where the macro's name does.
  std::size_t line = 0;
  std::size_t column = 0;
  std::size_t length = 0;

  bool is_name() const;
  bool operator==(std::string_view other) const { return text == other; }
};

/// Lines end in LF, CRLF or CR. A continued line is joined, and empty ones after it keep the numbering.
std::vector<std::string> lines_without_comments(std::string_view text);

std::vector<Token> tokens_of(std::string_view text, std::size_t line = 0);

/// As in "define". Empty for a line of code.
std::string_view directive_of(const std::vector<Token>& line);

/// Of an expression of whole numbers. Nothing if it holds anything else.
std::optional<long> whole_value(std::span<const Token> expression);

class Preprocessor {
 public:
  /// Lines must come in order, without comments.
  void read(std::string_view text, std::size_t line);

  /// Whether the next line lies outside all branches that are not taken.
  bool is_active() const { return branches_.empty() || branches_.back().is_active; }

  /// The active code. A macro with parameters yields its body without them, and its arguments follow.
  const std::vector<Token>& code() const { return code_; }

  /// Whether a condition asked for this name while no macro had it.
  bool missed(const std::string& name) const { return missed_.contains(name); }

 private:
  struct Branch {
    bool is_active;
    /// No later branch of its #if can be taken.
    bool is_settled;
  };

  void define(const std::vector<Token>& tokens);
  bool is_defined(const std::string& name);
  bool holds(const std::vector<Token>& tokens);
  void expand(const Token& token, std::vector<Token>& into);

  std::map<std::string, std::vector<Token>> macros_;
  std::set<std::string> expanding_;
  std::set<std::string> missed_;
  std::vector<Branch> branches_;
  std::vector<Token> code_;
};

}  // namespace gpuduel::gl
