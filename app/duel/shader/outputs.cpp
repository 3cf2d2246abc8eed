#include "duel/shader/outputs.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

#include "duel/shader/coordinates.hpp"

namespace gpuduel::app::duel {
namespace {

constexpr int most_outputs = 8;  // What OpenGL 4.1 promises.

struct Output {
  std::string name;
  std::string type = "vec4";
  bool is_built_in = false;
};

/// By target.
using Outputs = std::map<long, Output>;

/// Turns each `out` into a plain variable, whose location and type then no longer matter to the driver.
Outputs take_declared_outputs(UserStage& fragment) {
  Outputs outputs;
  for (const gl::Declaration& one : fragment.code.declarations()) {
    if (one.storage != "out") continue;
    const std::string& name = one.name.text;
    if (one.type != "float" && !one.type.starts_with("vec"))
      fragment.text.fail(one.name.line,
                         fmt::format("the output '{}' is {}, and fields hold floats", name, one.type));
    const long first = one.location.value_or(outputs.empty() ? 0 : outputs.rbegin()->first + 1);
    const long count = one.length.value_or(1);
    if (first < 0 || count < 1 || first + count > most_outputs)
      fragment.text.fail(one.name.line,
                         fmt::format("the output '{}' must lie in targets 0 to {}", name, most_outputs - 1));
    for (long i = 0; i < count; ++i) {
      if (!outputs.emplace(first + i, Output{one.length ? fmt::format("{}[{}]", name, i) : name, one.type})
               .second)
        fragment.text.fail(one.name.line, fmt::format("two outputs have the location {}", first + i));
    }
    for (const gl::Token& token : one.statement) fragment.text.replace(token, "");
    fragment.head.push_back(
        fmt::format("{} {}{};", one.type, name, one.length ? fmt::format("[{}]", count) : ""));
  }
  return outputs;
}

Outputs built_in_outputs(const gl::GlslCode& code) {
  if (code.first_use("gl_FragColor") != nullptr) return {{0, {.name = "gl_FragColor", .is_built_in = true}}};
  Outputs outputs;
  const std::vector<int> indices = indices_of(code, "gl_FragData");
  for (int index = 0; index < most_outputs; ++index) {
    if (std::ranges::any_of(indices, [&](int written) { return written < 0 || written >= index; }))
      outputs[index] = {.name = fmt::format("gl_FragData[{}]", index), .is_built_in = true};
  }
  return outputs;
}

/// With `inout`, what mainImage leaves unwritten keeps its 0.
void call_main_image(UserStage& fragment) {
  const std::vector<gl::Token>& code = fragment.code.tokens();
  for (std::size_t at = code.size(); at-- > 2;) {
    if (code[at] == "out" && code[at - 2] == "mainImage" && code[at].length == 3)
      fragment.text.replace(code[at], "inout");
  }
  fragment.head.emplace_back("vec4 fragColor_;");
  fragment.text.append_to_end("void main() { mainImage(fragColor_, gl_FragCoord.xy); }");
}

std::string with_four_channels(const Output& output) {
  const std::map<std::string, std::string> missing{
      {"float", ", 0.0, 0.0, 1.0"}, {"vec2", ", 0.0, 1.0"}, {"vec3", ", 1.0"}};
  return fmt::format("vec4({}{})", output.name, missing.contains(output.type) ? missing.at(output.type) : "");
}

}  // namespace

std::vector<std::string> wrap_main(UserStage& fragment, std::string_view dialect) {
  const std::string& path = fragment.text.path();
  Outputs outputs = take_declared_outputs(fragment);
  if (!mentions(fragment.code.tokens(), "main")) {
    if (dialect != "shadertoy" || !mentions(fragment.code.tokens(), "mainImage"))
      throw InputError(
          fmt::format("{} has no function {}", path, dialect == "shadertoy" ? "mainImage" : "main"));
    call_main_image(fragment);
    outputs = {{0, {.name = "fragColor_"}}};
  }
  if (outputs.empty()) outputs = built_in_outputs(fragment.code);
  if (outputs.empty())
    throw InputError(
        fmt::format("{} writes neither gl_FragColor, gl_FragData nor an output of its own", path));

  std::vector<std::string> names;
  std::string before;
  std::string after;
  for (long target = 0; target <= outputs.rbegin()->first; ++target) {
    const Output output = outputs.contains(target) ? outputs.at(target) : Output{};
    names.push_back(output.name == "fragColor_" ? "fragColor" : output.name);
    if (!output.name.empty()) before += fmt::format("{} = {}(0.0); ", output.name, output.type);
    if (!output.is_built_in)
      after += fmt::format("gl_FragData[{}] = {}; ", target,
                           output.name.empty() ? "vec4(0.0)" : with_four_channels(output));
  }
  fragment.head.push_back(fmt::format("void main_(); void main() {{ {}main_(); {}}}", before, after));
  fragment.head.emplace_back("#define main main_");
  return names;
}

}  // namespace gpuduel::app::duel
