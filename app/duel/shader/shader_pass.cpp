#include "duel/shader/shader_pass.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

#include "duel/shader/shader_text.hpp"
#include "runtime/backend.hpp"
#include "runtime/storage.hpp"

namespace gpuduel::app::duel {
namespace {

constexpr double steps_per_second = 60;

gl::Program compile_shader(gl::Workspace& gpu, const Shader& shader, double width, double height) {
  const ShaderText& text = *shader.text;
  const std::string resolution =
      text.needs_resolution ? "\n#define resolution " + glsl_constant({width, height}) : "";
  const std::string path = shader.request.fragment.string();
  // One file may hold both shaders, and each needs a name of its own.
  const std::string vertex_path = text.vertex.path == path ? path + " (vertex)" : text.vertex.path;
  const gl::ShaderFiles files{{path, text.head + resolution + text.body}, {vertex_path, text.vertex.text}};
  try {
    return gpu.program({.fragment = path, .vertex = vertex_path, .files = &files});
  } catch (const DeviceError& error) {
    throw InputError(
        fmt::format("{}\n(read as the dialect {}; --dialect chooses another)", error.what(), shader.dialect));
  }
}

std::vector<gl::Attribute> attributes_of(const Shader& shader, glm::vec2 size) {
  std::vector<gl::Attribute> attributes;
  for (const VertexInput& input : shader.text->vertex.inputs) {
    gl::Attribute attribute{.name = input.name};
    for (int corner = 0; corner < 4; ++corner) {
      const glm::vec2 unit(corner % 2, corner / 2);
      glm::vec4& value = attribute.corners.at(corner);
      switch (input.holds) {
        case VertexInput::Holds::position: value = {2.0F * unit - 1.0F, 0, 1}; break;
        case VertexInput::Holds::coordinates: value = {unit, 0, 1}; break;
        case VertexInput::Holds::texels: value = {unit * size, 0, 1}; break;
        case VertexInput::Holds::value: {
          const std::vector<double>& numbers = shader.request.values.at(input.name);
          value = {0, 0, 0, 1};
          for (int i = 0; i < std::min<Index>(4, std::ssize(numbers)); ++i)
            value[i] = static_cast<float>(numbers[i]);
        }
      }
    }
    attributes.push_back(attribute);
  }
  return attributes;
}

/// As in GLSL, one number stands for a matrix with that on its diagonal.
std::vector<double> diagonal_matrix(const std::string& type, double number) {
  const int columns = type[3] - '0';
  const int rows = type.back() - '0';
  std::vector<double> numbers(static_cast<std::size_t>(columns) * rows);
  for (int i = 0; i < std::min(columns, rows); ++i) numbers[i * rows + i] = number;
  return numbers;
}

/// Empty if the dialect has none for this uniform.
std::vector<double> dialect_value(const Shader& shader, const ShaderUniform& uniform, const gl::Pass& pass,
                                  Index step) {
  const std::string& name = uniform.name;
  const double width = pass.into.textures.front().get().width();
  const double height = pass.into.textures.front().get().height();
  if (shader.dialect == "threejs") {
    if (name == "resolution") return {width, height};
    if (name.ends_with("Matrix") && uniform.type == "mat4") return diagonal_matrix(uniform.type, 1);
  }
  if (shader.dialect != "shadertoy") return {};
  const double time = static_cast<double>(step) / steps_per_second;
  if (name == "iResolution") return {width, height, 1};
  if (name == "iFrame") return {static_cast<double>(step)};
  if (name == "iTime" || name == "iGlobalTime") return {time};
  if (name == "iChannelTime") return {time, time, time, time};
  if (name == "iTimeDelta") return {1 / steps_per_second};
  if (name == "iFrameRate") return {steps_per_second};
  if (name == "iSampleRate") return {44100};
  if (name == "iMouse") return {0, 0, 0, 0};
  if (name == "iDate") return {2000, 0, 1, time};
  if (name != "iChannelResolution") return {};
  std::vector<double> sizes;
  for (const std::string_view channel : {"iChannel0", "iChannel1", "iChannel2", "iChannel3"}) {
    const auto field = std::ranges::find(pass.textures, channel, &gl::Binding::name);
    const bool is_bound = field != pass.textures.end();
    sizes.push_back(is_bound ? field->texture.get().width() : 0);
    sizes.push_back(is_bound ? field->texture.get().height() : 0);
    sizes.push_back(1);
  }
  return sizes;
}

std::vector<gl::Uniform> uniforms_of(const Shader& shader, const gl::Pass& pass, Index step) {
  const ShaderValues& values = shader.request.values;
  std::vector<gl::Uniform> uniforms;
  for (const ShaderUniform& uniform : shader.uniforms) {
    const auto value = values.find(uniform.name);
    if (value == values.end()) {
      const std::vector<double> numbers = dialect_value(shader, uniform, pass, step);
      if (!numbers.empty()) uniforms.emplace_back(uniform.name, numbers);
    } else if (uniform.type.starts_with("mat") && uniform.numbers > 1 && value->second.size() == 1) {
      uniforms.emplace_back(uniform.name, diagonal_matrix(uniform.type, value->second.front()));
    }
  }
  // The first of a name counts.
  for (const auto& [name, numbers] : values) uniforms.emplace_back(name, numbers);
  return uniforms;
}

}  // namespace

BackendInfo shader_backend() {
  return {
      .name = "gl", .summary = "fragment shaders, in any dialect", .open = gl::open_compatibility_context};
}

ShaderPass::ShaderPass(gl::Workspace& gpu, const Shader& shader, int width, int height)
    : shader_(shader),
      program_(compile_shader(gpu, shader, width, height)),
      // Discarded fragments cannot be told from missing ones.
      may_miss_texels_(!shader.request.vertex.empty() && !shader.text->discards) {}

void ShaderPass::draw(const gl::Targets& into, const std::vector<gl::Binding>& fields, Index step) const {
  if (into.textures.size() > shader_.outputs.size()) {
    throw InputError(fmt::format("{} has {} targets, but writes only {}", shader_.request.fragment.string(),
                                 into.textures.size(), shader_.outputs.size()));
  }
  const gl::Texture& first = into.textures.front();
  gl::Pass pass{.into = into,
                .textures = fields,
                .attributes = attributes_of(shader_, {first.width(), first.height()})};
  pass.uniforms = uniforms_of(shader_, pass, step);
  if (shader_.text->discards) {
    for (const gl::Texture& target : into.textures) target.storage().fill(0);
  }
  try {
    if (!may_miss_texels_) {
      program_.draw(pass);
      return;
    }
    const Index texels = Index{first.width()} * first.height();
    if (const Index drawn = program_.count(pass); drawn != texels) {
      throw InputError(fmt::format(
          "{} must cover each of the target's {} texels once, and covers {}; its positions run from -1 to 1",
          shader_.request.vertex.string(), texels, drawn));
    }
    may_miss_texels_ = false;
  } catch (const std::logic_error& error) {
    throw InputError(error.what());  // A member of a struct, say, which require_fed cannot see.
  }
}

}  // namespace gpuduel::app::duel
