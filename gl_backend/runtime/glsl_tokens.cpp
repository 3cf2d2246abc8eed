#include "runtime/glsl_tokens.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "formats/text/ascii.hpp"

namespace gpuduel::gl {
namespace {

bool starts_name(char c) { return c == '_' || (formats::to_lower(c) >= 'a' && formats::to_lower(c) <= 'z'); }

std::size_t token_length(std::string_view text) {
  const bool is_number =
      formats::is_digit(text[0]) || (text.size() > 1 && text[0] == '.' && formats::is_digit(text[1]));
  if (is_number || starts_name(text[0])) {
    const auto goes_on = [&](char c) {
      return starts_name(c) || formats::is_digit(c) || (is_number && c == '.');
    };
    return std::ranges::find_if_not(text, goes_on) - text.begin();
  }
  constexpr std::array pairs{"&&", "||", "==", "!=", "<=", ">=", "<<", ">>"};
  return std::ranges::find(pairs, text.substr(0, 2)) == pairs.end() ? 1 : 2;
}

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!text.substr(at).starts_with("\r\n")) plain += text[at] == '\r' ? '\n' : text[at];
  }
  return plain;
}

struct Operator {
  std::string_view text;
  int precedence;
  long (*apply)(long, long);
};

/// Operands are cut to 32 bits and results are not, so nothing overflows.
constexpr std::array<Operator, 17> operators{{
    {"||", 1, [](long a, long b) -> long { return a != 0 || b != 0 ? 1 : 0; }},
    {"&&", 2, [](long a, long b) -> long { return a != 0 && b != 0 ? 1 : 0; }},
    {"|", 3, [](long a, long b) { return a | b; }},
    {"&", 4, [](long a, long b) { return a & b; }},
    {"==", 5, [](long a, long b) -> long { return a == b ? 1 : 0; }},
    {"!=", 5, [](long a, long b) -> long { return a != b ? 1 : 0; }},
    {"<", 6, [](long a, long b) -> long { return a < b ? 1 : 0; }},
    {">", 6, [](long a, long b) -> long { return a > b ? 1 : 0; }},
    {"<=", 6, [](long a, long b) -> long { return a <= b ? 1 : 0; }},
    {">=", 6, [](long a, long b) -> long { return a >= b ? 1 : 0; }},
    {"<<", 7, [](long a, long b) { return a << (b & 31); }},
    {">>", 7, [](long a, long b) { return a >> (b & 31); }},
    {"+", 8, [](long a, long b) { return a + b; }},
    {"-", 8, [](long a, long b) { return a - b; }},
    {"*", 9, [](long a, long b) { return a * b; }},
    {"/", 9, [](long a, long b) { return b == 0 ? 0 : a / b; }},
    {"%", 9, [](long a, long b) { return b == 0 ? 0 : a % b; }},
}};

/// Takes from `rest` one operand, and all operators that bind more tightly than `precedence`.
std::optional<long> take_expression(std::span<const Token>& rest, int precedence) {
  constexpr int unary = 9;
  const auto take = [&](std::string_view text) {
    const bool found = !rest.empty() && rest.front() == text;
    if (found) rest = rest.subspan(1);
    return found;
  };
  std::optional<long> value;
  if (take("(")) {
    value = take_expression(rest, 0);
    if (!take(")")) return {};
  } else if (take("!")) {
    if (const auto operand = take_expression(rest, unary)) value = *operand == 0 ? 1 : 0;
  } else if (take("-")) {
    if (const auto operand = take_expression(rest, unary)) value = -*operand;
  } else if (!rest.empty() && formats::is_digit(rest.front().text[0])) {
    value = static_cast<std::int32_t>(std::strtol(rest.front().text.c_str(), nullptr, 0));
    rest = rest.subspan(1);
  }
  while (value && !rest.empty()) {
    const auto* const next = std::ranges::find(operators, rest.front().text, &Operator::text);
    if (next == operators.end() || next->precedence <= precedence) break;
    rest = rest.subspan(1);
    const std::optional<long> right = take_expression(rest, next->precedence);
    if (!right) return {};
    value = next->apply(static_cast<std::int32_t>(*value), static_cast<std::int32_t>(*right));
  }
  return value;
}

}  // namespace

bool Token::is_name() const { return !text.empty() && starts_name(text[0]); }

std::vector<std::string> lines_without_comments(std::string_view text) {
  const std::string plain = with_plain_line_ends(text);
  std::vector<std::string> lines(1);
  std::size_t joined = 0;
  bool in_comment = false;
  for (std::string_view rest = plain; !rest.empty();) {
    std::size_t taken = 1;
    if (rest.starts_with("\\\n")) {
      ++joined;
      taken = 2;
    } else if (rest[0] == '\n') {
      lines.resize(lines.size() + 1 + std::exchange(joined, 0));
      in_comment = false;
    } else if (in_comment || rest.starts_with("//")) {
      in_comment = true;
    } else if (rest.starts_with("/*") && rest.find("*/", 2) != std::string_view::npos) {
      taken = rest.find("*/", 2) + 2;
      lines.back() += ' ';
      joined += std::ranges::count(rest.substr(0, taken), '\n');
      // A directive goes on after the comment, and must stay on one line.
      if (!formats::trimmed(lines.back()).starts_with('#'))
        lines.resize(lines.size() + std::exchange(joined, 0));
    } else {
      lines.back() += rest[0];
    }
    rest.remove_prefix(taken);
  }
  return lines;
}

std::vector<Token> tokens_of(std::string_view text, std::size_t line) {
  std::vector<Token> tokens;
  for (std::size_t column = 0; column < text.size();) {
    if (formats::is_space(text[column])) {
      ++column;
      continue;
    }
    const std::size_t length = token_length(text.substr(column));
    tokens.push_back({std::string(text.substr(column, length)), line, column, length});
    column += length;
  }
  return tokens;
}

std::string_view directive_of(const std::vector<Token>& line) {
  if (line.empty() || line[0] != "#") return {};
  return line[line.size() > 1 ? 1 : 0].text;
}

std::optional<long> whole_value(std::span<const Token> expression) {
  const std::optional<long> value = take_expression(expression, 0);
  return expression.empty() ? value : std::nullopt;
}

void Preprocessor::read(std::string_view text, std::size_t line) {
  const std::vector<Token> tokens = tokens_of(text, line);
  const std::string_view directive = directive_of(tokens);
  if (directive.starts_with("if")) {
    const bool is_taken = is_active() && holds(tokens);
    branches_.push_back({.is_active = is_taken, .is_settled = is_taken || !is_active()});
  } else if ((directive == "elif" || directive == "else") && !branches_.empty()) {
    Branch& branch = branches_.back();
    branch.is_active = !branch.is_settled && (directive == "else" || holds(tokens));
    branch.is_settled = branch.is_settled || branch.is_active;
  } else if (directive == "endif" && !branches_.empty()) {
    branches_.pop_back();
  } else if (is_active() && directive.empty()) {
    for (const Token& token : tokens) expand(token, code_);
  } else if (is_active() && tokens.size() > 2) {
    if (directive == "define") define(tokens);
    if (directive == "undef") macros_.erase(tokens[2].text);
    if (directive == "version") macros_["__VERSION__"] = {tokens[2]};
  }
}

void Preprocessor::define(const std::vector<Token>& tokens) {
  const Token& name = tokens[2];
  std::vector<Token> body(tokens.begin() + 3, tokens.end());
  if (!body.empty() && body[0] == "(" && body[0].column == name.column + name.length) {
    const auto closing = std::ranges::find(body, ")", &Token::text);
    const std::vector<Token> parameters(body.begin(), closing);
    body.erase(body.begin(), closing == body.end() ? closing : closing + 1);
    std::erase_if(body, [&](const Token& token) {
      return token.is_name() && std::ranges::count(parameters, token.text, &Token::text) > 0;
    });
  }
  macros_[name.text] = std::move(body);
}

bool Preprocessor::is_defined(const std::string& name) {
  // A driver has a macro for each of its extensions, and the ARB ones that shaders ask for are everywhere.
  if (macros_.contains(name) || name.starts_with("GL_ARB_")) return true;
  missed_.insert(name);
  return false;
}

bool Preprocessor::holds(const std::vector<Token>& tokens) {
  if (tokens.size() < 3) return false;
  if (tokens[1] == "ifdef" || tokens[1] == "ifndef")
    return is_defined(tokens[2].text) == (tokens[1] == "ifdef");
  std::vector<Token> expression;
  bool asks_if_defined = false;
  for (const Token& token : std::span(tokens).subspan(2)) {
    if (token == "defined") {
      asks_if_defined = true;
    } else if (token.is_name() && std::exchange(asks_if_defined, false)) {
      expression.push_back({.text = is_defined(token.text) ? "1" : "0"});
    } else {
      expand(token, expression);
    }
  }
  for (Token& token : expression) {
    if (token.is_name()) token.text = is_defined(token.text) ? "1" : "0";
  }
  return whole_value(expression).value_or(0) != 0;
}

void Preprocessor::expand(const Token& token, std::vector<Token>& into) {
  const auto macro = macros_.find(token.text);
  if (macro == macros_.end() || !expanding_.insert(token.text).second) {
    into.push_back(token);
    return;
  }
  for (const Token& part : macro->second) expand({part.text, token.line, token.column, token.length}, into);
  expanding_.erase(token.text);
}

}  // namespace gpuduel::gl
