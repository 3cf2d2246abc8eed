#include "duel/kernel_signature.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/error.hpp>

#include "cuda_backend/simulator/rewriter/tokens.hpp"
#include "user_code/folders.hpp"

namespace gpuduel::app::duel {
namespace {

using simulator::Token;
using Tokens = std::span<const Token>;

struct DefinedFunction {
  /// With its namespaces.
  std::string name;
  bool is_global = false;
  bool is_device = false;
  Tokens parameters;
};

/// The place of the bracket that closes the one at `open`, or the end.
std::size_t closing(Tokens tokens, std::size_t open) {
  const std::string_view close = tokens[open] == "(" ? ")" : "}";
  int depth = 0;
  for (std::size_t at = open; at < tokens.size(); ++at) {
    if (tokens[at] == tokens[open].text) ++depth;
    if (tokens[at] == close && --depth == 0) return at;
  }
  return tokens.size();
}

bool has_word(Tokens tokens, std::string_view word) {
  return std::ranges::count(tokens, word, &Token::text) > 0;
}

/// `head` is what stands before a body's brace. Its last brackets hold the parameters.
void add_function(Tokens head, const std::string& scope, std::vector<DefinedFunction>& functions) {
  std::size_t open = 0;
  for (std::size_t at = 1; at < head.size(); ++at) {
    if (head[at] == "(") at = closing(head, open = at);
  }
  if (open == 0 || !head[open - 1].is_name() || closing(head, open) == head.size()) return;
  functions.push_back({.name = scope + std::string(head[open - 1].text),
                       .is_global = has_word(head, "__global__"),
                       .is_device = has_word(head, "__device__"),
                       .parameters = head.subspan(open + 1, closing(head, open) - open - 1)});
}

void find_functions(Tokens tokens, const std::string& scope, std::vector<DefinedFunction>& functions) {
  std::size_t start = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "(") at = std::min(closing(tokens, at), tokens.size() - 1);
    if (tokens[at] == ";") start = at + 1;
    if (!(tokens[at] == "{")) continue;
    const Tokens head = tokens.subspan(start, at - start);
    const std::size_t end = closing(tokens, at);
    if (has_word(head, "namespace") || (head.size() == 2 && head.front() == "extern")) {
      std::string inner = scope;
      for (const Token& token : head) {
        if (token.is_name() && !(token == "namespace" || token == "inline" || token == "extern"))
          inner += std::string(token.text) + "::";
      }
      find_functions(tokens.subspan(at + 1, end - at - 1), inner, functions);
    } else {
      add_function(head, scope, functions);
    }
    at = end;
    start = end + 1;
  }
}

std::vector<KernelParameter> parameters_of(Tokens tokens, const KernelSignature& kernel) {
  if (tokens.empty() || (tokens.size() == 1 && tokens.front() == "void")) return {};
  std::vector<KernelParameter> parameters(1);
  int depth = 0;
  bool is_in_default = false;
  for (const Token& token : tokens) {
    if (token == "(" || token == "<" || token == "[" || token == "{") ++depth;
    if (token == ")" || token == ">" || token == "]" || token == "}") --depth;
    if (depth > 0) continue;
    is_in_default = (is_in_default || token == "=") && !(token == ",");
    if (token == ",") parameters.emplace_back();
    if (is_in_default || !token.is_name()) continue;
    const auto line = std::count(kernel.text.c_str(), &token.text.front(), '\n') + 1;
    parameters.back() = {std::string(token.text), fmt::format("{}:{}", kernel.file, line)};
  }
  return parameters;
}

const DefinedFunction& chosen_function(const std::vector<DefinedFunction>& functions, const std::string& name,
                                       const std::string& file) {
  std::vector<const DefinedFunction*> matches;
  std::vector<std::string> names;
  for (const DefinedFunction& function : functions) {
    if (function.is_device) continue;
    names.push_back(function.name);
    if (name.empty() ? function.is_global : function.name == name || function.name.ends_with("::" + name))
      matches.push_back(&function);
  }
  if (matches.size() == 1) return *matches.front();
  if (names.empty()) throw InputError(file + " defines no __global__ function");
  if (name.empty())
    throw InputError(fmt::format("say which function, as in {}:{}; it has {}", file, names.back(),
                                 fmt::join(names, ", ")));
  throw InputError(fmt::format("{} defines {} {}; it has {}", file, matches.empty() ? "no" : "more than one",
                               name, fmt::join(names, ", ")));
}

}  // namespace

std::string KernelSignature::label() const {
  return fmt::format("the {} {} in {}", is_global ? "kernel" : "host function", name, file);
}

KernelSignature read_signature(const std::string& kernel) {
  constexpr std::string_view mark = ".cu:";
  const std::size_t found = kernel.rfind(mark);
  const std::string name = found == std::string::npos ? "" : kernel.substr(found + mark.size());
  KernelSignature signature{
      .file = kernel.substr(0, found == std::string::npos ? found : found + mark.size() - 1)};
  signature.text = user_code::read_file(signature.file);

  std::vector<Token> tokens = simulator::tokenise(signature.text);
  std::erase_if(tokens, [](const Token& token) { return token.directive != 0; });
  std::vector<DefinedFunction> functions;
  find_functions(tokens, "", functions);
  const std::size_t template_arguments = std::min(name.find('<'), name.size());
  const std::string bare_name = name.substr(0, template_arguments);
  const DefinedFunction& function = chosen_function(functions, bare_name, signature.file);
  signature.name = function.name + name.substr(template_arguments);
  signature.is_global = function.is_global;
  signature.parameters = parameters_of(function.parameters, signature);
  return signature;
}

bool mentions(std::string_view source, std::string_view name) {
  return has_word(simulator::tokenise(source), name);
}

}  // namespace gpuduel::app::duel
