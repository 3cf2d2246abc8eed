#include "duel/shader/stage.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "duel/shader/dialect.hpp"
#include "formats/text/ascii.hpp"

namespace gpuduel::app::duel {
namespace {

/// `stops_at_errors` obeys #error, which may only be asking for a macro that a value will supply.
gl::Preprocessor preprocess(const std::vector<std::string>& head, const StageText& text,
                            bool stops_at_errors) {
  gl::Preprocessor preprocessor;
  for (const std::string& line : head) preprocessor.read(line, 0);
  for (std::size_t index = 0; index < text.size(); ++index) {
    const std::vector<gl::Token> line = text.tokens(index);
    if (stops_at_errors && preprocessor.is_active() && gl::directive_of(line) == "error")
      text.fail(index,
                formats::trimmed(std::string_view(text.line(index)).substr(line[1].column + line[1].length)));
    preprocessor.read(text.line(index), index);
  }
  return preprocessor;
}

/// Elsewhere a float is safer: where it does not fit the compiler says so, but 1 / N would silently be 0.
bool must_be_integer(const std::vector<gl::Token>& code, std::string_view name) {
  for (std::size_t at = 3; at < code.size(); ++at) {
    if (code[at] == name &&
        (code[at - 1] == "[" || code[at - 1] == "%" || (code[at - 1] == "=" && code[at - 3] == "int")))
      return true;
  }
  return false;
}

/// Programs often put such lines before a shader as they load it.
std::vector<std::string> macros_for(const ShaderValues& values, const gl::Preprocessor& without_them) {
  const std::vector<gl::Token>& code = without_them.code();
  std::vector<std::string> macros;
  for (const auto& [name, numbers] : values) {
    const bool is_tested = without_them.missed(name) && !declares(code, name);
    if (numbers.empty() || numbers.size() > 4 || (!is_tested && !uses_undeclared(code, name))) continue;
    const bool is_whole = numbers.size() == 1 && numbers[0] == std::floor(numbers[0]);
    const bool as_integer = is_whole && (is_tested || must_be_integer(code, name));
    macros.push_back(fmt::format("#define {} ({})", name,
                                 as_integer ? fmt::format("{:.0f}", numbers[0]) : glsl_constant(numbers)));
  }
  return macros;
}

/// GPUComputationRenderer declares a sampler for each variable that the shader depends on.
std::vector<std::string> undeclared_samplers(const std::vector<gl::Token>& code) {
  std::set<std::string> readers{"texture2D",     "texture",    "textureLod",
                                "textureOffset", "texelFetch", "textureSize"};
  std::vector<std::string> names;
  for (std::size_t at = 0; at + 2 < code.size(); ++at) {
    if (code[at + 1] != "(") continue;
    const gl::Token& first = code[at + 2];
    if (first == "sampler2D") {
      readers.insert(code[at].text);
    } else if (readers.contains(code[at].text) && first.is_name() && uses_undeclared(code, first.text) &&
               std::ranges::count(names, first.text) == 0) {
      names.push_back(first.text);
    }
  }
  return names;
}

void imply(UserStage& stage, const DialectVariable& variable) {
  const gl::Token* const use = stage.code.first_use(variable.name);
  if (use == nullptr || stage.code.find(variable.name) != nullptr) return;
  gl::Declaration declaration{
      .storage = std::string(variable.storage), .type = std::string(variable.type), .name = *use};
  if (variable.length > 0) declaration.length = variable.length;
  stage.implied.push_back(declaration);
  stage.head.push_back(fmt::format("{} {} {}{};", variable.storage, variable.type, variable.name,
                                   variable.length > 0 ? fmt::format("[{}]", variable.length) : ""));
}

}  // namespace

std::string glsl_constant(const std::vector<double>& numbers) {
  const std::string list = fmt::format("{:.9e}", fmt::join(numbers, ", "));
  return numbers.size() == 1 ? list : fmt::format("vec{}({})", numbers.size(), list);
}

std::vector<gl::Declaration> UserStage::used(std::string_view storage) const {
  std::vector<gl::Declaration> all = code.used(storage);
  for (const gl::Declaration& one : implied) {
    if (one.storage == storage) all.push_back(one);
  }
  return all;
}

void UserStage::fail_unfed(const gl::Token& name, std::string_view kind, std::string_view advice) const {
  text.fail(name.line, fmt::format("nothing feeds the {} '{}': {}", kind, name.text, advice));
}

UserStage make_stage(StageText text, std::string_view dialect, int version, const ShaderValues& values,
                     bool is_fragment) {
  std::vector<std::string> head = translate(text, dialect, version);
  const std::vector<DialectVariable> variables = variables_of(dialect, is_fragment);
  ShaderValues undeclared = values;
  for (const DialectVariable& variable : variables) undeclared.erase(std::string(variable.name));
  for (std::string& macro : macros_for(undeclared, preprocess(head, text, false)))
    head.push_back(std::move(macro));

  gl::GlslCode code(preprocess(head, text, true).code(), is_fragment);
  UserStage stage{.text = std::move(text), .head = std::move(head), .code = std::move(code)};
  for (const DialectVariable& variable : variables) imply(stage, variable);
  if (dialect == "threejs") {
    for (const std::string& name : undeclared_samplers(stage.code.tokens()))
      imply(stage, {"uniform", "sampler2D", name});
  }
  return stage;
}

}  // namespace gpuduel::app::duel
