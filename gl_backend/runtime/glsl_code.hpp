// What one shader declares and uses, told from its text, and so the same on every driver.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/glsl_tokens.hpp"

namespace gpuduel::gl {

/// A variable outside all functions.
struct Declaration {
  /// "in", "out", "uniform", "const" or nothing. `varying` and `attribute` count as what they mean in the
  /// stage.
  std::string storage;
  /// As in "flat". Each word is followed by a space.
  std::string interpolation;
  /// "block" for an interface block.
  std::string type;
  Token name;
  /// Set for an array. 0 if the text does not tell.
  std::optional<long> length;
  std::optional<long> location;
  bool has_initialiser = false;
  /// With the other variables that it declares.
  std::vector<Token> statement;
};

class GlslCode {
 public:
  GlslCode(std::vector<Token> tokens, bool is_fragment);
  GlslCode(std::string_view text, bool is_fragment);

  const std::vector<Token>& tokens() const { return tokens_; }
  const std::vector<Declaration>& declarations() const { return declarations_; }
  const Declaration* find(std::string_view name) const;

  /// The first place where a name stands, other than its declaration outside functions or after a dot.
  const Token* first_use(std::string_view name) const;

  /// Of one storage, those that are used.
  std::vector<Declaration> used(std::string_view storage) const;

 private:
  void declare(std::span<const Token> statement, bool is_fragment);
  std::optional<long> constant(std::span<const Token> expression) const;

  std::vector<Token> tokens_;
  std::vector<Declaration> declarations_;
  std::map<std::string, long> constants_;
};

/// The inputs that `reader` uses and the stage before it does not write. Some drivers link such a pair.
std::vector<Declaration> unfed_inputs(const GlslCode& reader, const GlslCode& writer);

}  // namespace gpuduel::gl
