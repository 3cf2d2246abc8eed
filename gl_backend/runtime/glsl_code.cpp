#include "runtime/glsl_code.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace gpuduel::gl {
namespace {

using Tokens = std::span<const Token>;

bool is_one_of(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, token.text) != words.end();
}

/// How many tokens come before the first of `ends` that lies in no bracket.
std::size_t length_until(Tokens tokens, std::initializer_list<std::string_view> ends) {
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (depth == 0 && is_one_of(tokens[at], ends)) return at;
    if (is_one_of(tokens[at], {"(", "[", "{"})) ++depth;
    if (is_one_of(tokens[at], {")", "]", "}"})) --depth;
  }
  return tokens.size();
}

/// Removes and returns what precedes the first of `ends`, which is dropped.
Tokens take_until(Tokens& rest, std::initializer_list<std::string_view> ends) {
  const Tokens head = rest.first(length_until(rest, ends));
  rest = rest.subspan(std::min(head.size() + 1, rest.size()));
  return head;
}

/// Removes a pair of brackets, if `rest` starts with one, and returns what is inside.
std::optional<Tokens> take_brackets(Tokens& rest, std::string_view opening, std::string_view closing) {
  if (rest.empty() || rest.front() != opening) return {};
  rest = rest.subspan(1);
  return take_until(rest, {closing});
}

/// Removes the qualifiers from `rest`, notes them, and returns the expression of the location, if any.
Tokens take_qualifiers(Tokens& rest, Declaration& declaration, bool is_fragment) {
  Tokens location;
  while (!rest.empty()) {
    const Token& word = rest.front();
    if (is_one_of(word, {"in", "out", "uniform", "const"})) {
      declaration.storage = word.text;
    } else if (is_one_of(word, {"attribute", "varying"})) {
      declaration.storage = is_fragment || word == "attribute" ? "in" : "out";
    } else if (is_one_of(word, {"flat", "smooth", "noperspective", "centroid", "sample"})) {
      declaration.interpolation += word.text + ' ';
    } else if (!is_one_of(word, {"layout", "invariant", "precise", "highp", "mediump", "lowp"})) {
      break;
    }
    rest = rest.subspan(1);
    for (Tokens layout = take_brackets(rest, "(", ")").value_or(Tokens{}); !layout.empty();) {
      const Tokens entry = take_until(layout, {","});
      if (entry.size() > 2 && entry[0] == "location") location = entry.subspan(2);
    }
  }
  return location;
}

std::vector<Token> preprocessed(std::string_view text) {
  Preprocessor preprocessor;
  std::size_t number = 0;
  for (const std::string& line : lines_without_comments(text)) preprocessor.read(line, number++);
  return preprocessor.code();
}

}  // namespace

GlslCode::GlslCode(std::string_view text, bool is_fragment) : GlslCode(preprocessed(text), is_fragment) {}

GlslCode::GlslCode(std::vector<Token> tokens, bool is_fragment) : tokens_(std::move(tokens)) {
  for (Tokens rest = tokens_; !rest.empty();) {
    const std::size_t head = length_until(rest, {";", "{"});
    if (head > 0 && head < rest.size() && rest[head] == "{" && rest[head - 1] == ")") {
      rest = rest.subspan(head);
      take_brackets(rest, "{", "}");  // A function's body.
    } else {
      const std::size_t length = std::min(length_until(rest, {";"}) + 1, rest.size());
      declare(rest.first(length), is_fragment);
      rest = rest.subspan(length);
    }
  }
}

void GlslCode::declare(Tokens statement, bool is_fragment) {
  Declaration common;
  common.statement.assign(statement.begin(), statement.end());
  Tokens rest = statement;
  common.location = constant(take_qualifiers(rest, common, is_fragment));
  if (rest.size() < 3 || rest.front() == "precision") return;
  const bool is_struct = rest.front() == "struct";
  common.name = rest[is_struct ? 1 : 0];
  common.type = common.name.text;
  rest = rest.subspan(is_struct ? 2 : 1);
  if (take_brackets(rest, "{", "}") && !is_struct) {
    common.type = "block";
    declarations_.push_back(common);
    return;
  }
  if (const auto length = take_brackets(rest, "[", "]")) common.length = constant(*length).value_or(0);
  while (!rest.empty()) {
    Tokens part = take_until(rest, {",", ";"});
    if (part.empty() || !part[0].is_name() || (part.size() > 1 && part[1] == "(")) return;
    Declaration declaration = common;
    declaration.name = part[0];
    part = part.subspan(1);
    if (const auto length = take_brackets(part, "[", "]")) declaration.length = constant(*length).value_or(0);
    declaration.has_initialiser = !part.empty() && part[0] == "=";
    if (declaration.has_initialiser && declaration.storage == "const" && declaration.type == "int") {
      if (const auto value = constant(part.subspan(1))) constants_[declaration.name.text] = *value;
    }
    declarations_.push_back(std::move(declaration));
  }
}

std::optional<long> GlslCode::constant(Tokens expression) const {
  std::vector<Token> numbers(expression.begin(), expression.end());
  for (Token& token : numbers) {
    if (const auto known = constants_.find(token.text); known != constants_.end())
      token.text = std::to_string(known->second);
  }
  return whole_value(numbers);
}

const Declaration* GlslCode::find(std::string_view name) const {
  const auto found =
      std::ranges::find_if(declarations_, [&](const Declaration& one) { return one.name == name; });
  return found == declarations_.end() ? nullptr : &*found;
}

const Token* GlslCode::first_use(std::string_view name) const {
  const Declaration* const declared = find(name);
  for (std::size_t at = 0; at < tokens_.size(); ++at) {
    const Token& token = tokens_[at];
    if (token != name || (at > 0 && tokens_[at - 1] == ".")) continue;
    if (declared == nullptr ||
        std::pair(token.line, token.column) > std::pair(declared->name.line, declared->name.column)) {
      return &token;
    }
  }
  return nullptr;
}

std::vector<Declaration> GlslCode::used(std::string_view storage) const {
  std::vector<Declaration> found;
  for (const Declaration& one : declarations_) {
    if (one.storage == storage && first_use(one.name.text) != nullptr) found.push_back(one);
  }
  return found;
}

std::vector<Declaration> unfed_inputs(const GlslCode& reader, const GlslCode& writer) {
  const std::vector<Declaration> written = writer.used("out");
  std::vector<Declaration> inputs = reader.used("in");
  std::erase_if(inputs, [&](const Declaration& input) {
    return input.name.text.starts_with("gl_") || std::ranges::any_of(written, [&](const Declaration& output) {
             return output.name.text == input.name.text ||
                    (input.location && output.location == input.location);
           });
  });
  return inputs;
}

}  // namespace gpuduel::gl
