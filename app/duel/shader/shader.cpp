#include "duel/shader/shader.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/error.hpp>

#include "duel/shader/dialect.hpp"
#include "duel/shader/outputs.hpp"
#include "duel/shader/shader_text.hpp"
#include "formats/text/ascii.hpp"

namespace gpuduel::app::duel {
namespace {

/// 0 for a struct.
int numbers_in(std::string_view type) {
  if (type == "float" || type == "double" || type == "int" || type == "uint" || type == "bool") return 1;
  const int last = type.back() - '0';
  if (last < 2 || last > 4) return 0;
  if (type.size() <= 5 && type.find("vec") != std::string_view::npos) return last;
  return type.starts_with("mat") && formats::is_digit(type[3]) ? (type[3] - '0') * last : 0;
}

bool is_supplied(std::string_view dialect, const gl::Declaration& uniform, bool is_fragment) {
  if (dialect == "threejs" && uniform.name == "resolution") return uniform.type == "vec2";
  return std::ranges::any_of(variables_of(dialect, is_fragment), [&](const DialectVariable& variable) {
    return uniform.name == variable.name && (uniform.type == variable.type || numbers_in(uniform.type) == 1);
  });
}

void list_uniforms(const UserStage& stage, bool is_fragment, Shader& shader) {
  for (const gl::Declaration& one : stage.code.declarations()) {
    if (one.storage == "uniform" && one.type == "block")
      stage.fail_unfed(one.name, "uniform block", "only plain uniforms can be set");
  }
  for (const gl::Declaration& one : stage.used("uniform")) {
    const std::string& name = one.name.text;
    const std::string place = stage.text.place(one.name.line);
    if (std::ranges::count(shader.samplers, name, &ShaderSampler::name) > 0 ||
        std::ranges::count(shader.uniforms, name, &ShaderUniform::name) > 0) {
      continue;
    }
    if (one.type.find("sampler") == std::string::npos && one.type.find("image") == std::string::npos) {
      shader.uniforms.push_back(
          {.name = name,
           .type = one.type,
           .numbers =
               numbers_in(one.type) * static_cast<int>(std::clamp(one.length.value_or(1), 0L, 1L << 20)),
           .has_default = one.has_initialiser || is_supplied(shader.dialect, one, is_fragment),
           .place = place});
    } else if ((one.type == "sampler2D" || one.type == "sampler2DRect") && !one.length) {
      shader.samplers.push_back({.name = name, .is_rectangle = one.type == "sampler2DRect", .place = place});
    } else {
      stage.fail_unfed(one.name, one.length ? "array of samplers" : one.type,
                       "a field feeds one sampler2D or sampler2DRect");
    }
  }
}

/// Shadertoy puts its Common tab before every other, and people save that tab as a file beside them.
void prepend_common_tab(StageText& fragment, std::map<std::string, std::string>& sources) {
  for (const char* name : {"Common.glsl", "common.glsl", "Common.frag", "common.frag"}) {
    const std::filesystem::path path = std::filesystem::path(fragment.path()).replace_filename(name);
    if (!std::filesystem::is_regular_file(path) || sources.contains(path.lexically_normal().string()))
      continue;
    std::map<std::string, std::string> read;
    const StageText common(path, read);
    const std::vector<gl::Token> own = fragment.all_tokens();
    const std::vector<gl::Token> shared = common.all_tokens();
    std::set<std::string> names;
    for (const gl::Token& token : own) {
      if (token.is_name()) names.insert(token.text);
    }
    const auto is_shared = [&](const std::string& word) {
      return !declares(own, word) && declares(shared, word);
    };
    if (std::ranges::none_of(names, is_shared)) continue;  // It belongs to something else.
    fragment.prepend(common);
    sources.merge(read);
    return;
  }
}

/// What is wrong with the value of a uniform, if anything.
std::optional<std::string> fault_of(const ShaderUniform& uniform, const ShaderValues& values) {
  const std::string& name = uniform.name;
  const auto value = values.find(name);
  if (value == values.end()) {
    const auto is_member = [&](const auto& entry) {
      return entry.first.starts_with(name + '.') || entry.first.starts_with(name + '[');
    };
    if (uniform.has_default || (uniform.numbers == 0 && std::ranges::any_of(values, is_member))) return {};
    std::string wanted = uniform.numbers == 1 ? "=VALUE" : fmt::format("= with {} numbers", uniform.numbers);
    if (uniform.numbers == 0) wanted = numbers_in(uniform.type) == 0 ? ".MEMBER=VALUE" : "=VALUE,VALUE...";
    if (uniform.type.starts_with("mat")) wanted += ", or 1 for the identity";
    return fmt::format("nothing feeds the uniform {} '{}': give it --set {}{}", uniform.type, name, name,
                       wanted);
  }
  const std::vector<double>& numbers = value->second;
  const bool is_diagonal =
      uniform.type.starts_with("mat") && numbers.size() == 1 && uniform.numbers == numbers_in(uniform.type);
  if (uniform.numbers != 0 && std::ssize(numbers) != uniform.numbers && !is_diagonal) {
    return fmt::format("the uniform {} '{}' takes {} number{}, not {}", uniform.type, name, uniform.numbers,
                       uniform.numbers == 1 ? "" : "s", numbers.size());
  }
  const bool takes_whole = std::string_view("iub").find(uniform.type[0]) != std::string_view::npos;
  if (takes_whole && std::ranges::any_of(numbers, [](double number) { return number != std::floor(number); }))
    return fmt::format("the uniform {} '{}' takes whole numbers, not {}", uniform.type, name,
                       fmt::join(numbers, ","));
  return {};
}

}  // namespace

Shader read_shader(const ShaderRequest& request) {
  Shader shader{.request = request};
  StageText fragment_text(request.fragment, shader.sources);
  std::optional<StageText> vertex_text;
  if (!request.vertex.empty()) vertex_text.emplace(request.vertex, shader.sources);
  shader.dialect = dialect_of(fragment_text, request.dialect);
  if (shader.dialect == "shadertoy") prepend_common_tab(fragment_text, shader.sources);
  // GPUComputationRenderer is one use of three.js. In others, only the vertex shader shows it.
  if (request.dialect.empty() && vertex_text && uses_undeclared(vertex_text->all_tokens(), "position"))
    shader.dialect = "threejs";
  const int version = std::max(desktop_version(fragment_text, shader.dialect),
                               vertex_text ? desktop_version(*vertex_text, shader.dialect) : 0);

  UserStage fragment = make_stage(std::move(fragment_text), shader.dialect, version, request.values, true);
  std::optional<UserStage> vertex;
  if (vertex_text)
    vertex = make_stage(std::move(*vertex_text), shader.dialect, version, request.values, false);
  list_uniforms(fragment, true, shader);
  if (vertex) list_uniforms(*vertex, false, shader);
  shader.samples_rectangles = std::ranges::any_of(shader.samplers, &ShaderSampler::is_rectangle);

  ShaderText text;
  text.vertex = vertex ? own_vertex_shader(*vertex, fragment, shader.samples_rectangles, request.values)
                       : default_vertex_shader(fragment, shader.samples_rectangles);
  shader.outputs = wrap_main(fragment, shader.dialect);
  text.head = fmt::format("{}", fmt::join(fragment.head, "\n"));
  text.body = fragment.text.marked_text();
  text.needs_resolution =
      shader.dialect == "threejs" && uses_undeclared(fragment.code.tokens(), "resolution");
  text.discards = mentions(fragment.code.tokens(), "discard");
  shader.text = std::make_shared<const ShaderText>(std::move(text));
  return shader;
}

void require_fed(const Shader& shader, const std::vector<std::string>& fields) {
  std::vector<std::string> faults;
  for (const ShaderSampler& sampler : shader.samplers) {
    if (std::ranges::count(fields, sampler.name) > 0) continue;
    faults.push_back(fmt::format("{0}: nothing feeds the sampler '{1}': give it --field {1}=FILE",
                                 sampler.place, sampler.name));
  }
  for (const ShaderUniform& uniform : shader.uniforms) {
    if (const auto fault = fault_of(uniform, shader.request.values))
      faults.push_back(uniform.place + ": " + *fault);
  }
  if (!faults.empty()) throw InputError(fmt::format("{}", fmt::join(faults, "\n")));
}

}  // namespace gpuduel::app::duel
