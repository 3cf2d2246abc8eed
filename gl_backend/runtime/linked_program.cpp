#include "runtime/linked_program.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <limits>

#include <fmt/format.h>

#include "formats/output_file.hpp"
#include "runtime/storage.hpp"

namespace gpuduel::gl {
namespace {

template <class Read>
std::string read_text(const Read& read) {
  std::string text(8192, '\0');
  GLsizei length = 0;
  read(static_cast<GLsizei>(text.size()), &length, text.data());
  text.resize(length);
  return text;
}

/// GPUDUEL_DUMP_SHADERS names a folder that gets each shader as the driver sees it, for other tools to read.
void dump(const ShaderSource& source) {
  const char* const folder = std::getenv("GPUDUEL_DUMP_SHADERS");
  if (folder == nullptr) return;
  std::string name = source.path();
  std::ranges::replace(name, '/', '-');
  write_file(fmt::format("{}/{:016x}-{}", folder, std::hash<std::string>()(source.text()), name),
             source.text());
}

Object compile(const Stage& stage) {
  Object shader = Object::shader(stage.kind);
  const char* const text = stage.source.text().c_str();
  glShaderSource(shader.name(), 1, &text, nullptr);
  glCompileShader(shader.name());
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader.name(), GL_COMPILE_STATUS, &compiled);
  if (compiled == GL_FALSE) {
    const std::string log = read_text([&](auto... buffer) { glGetShaderInfoLog(shader.name(), buffer...); });
    throw DeviceError(fmt::format("{} does not compile:{}", stage.source.path(), stage.source.explain(log)));
  }
  dump(stage.source);
  return shader;
}

// By Sampled, for one plane and then for several.
constexpr std::array<GLenum, 8> sampler_types{
    GL_SAMPLER_2D,       GL_INT_SAMPLER_2D,       GL_UNSIGNED_INT_SAMPLER_2D,       GL_SAMPLER_2D,
    GL_SAMPLER_2D_ARRAY, GL_INT_SAMPLER_2D_ARRAY, GL_UNSIGNED_INT_SAMPLER_2D_ARRAY, GL_SAMPLER_2D_ARRAY};

/// One scalar type of GLSL with its vectors, and the calls that set them.
template <class T>
struct Family {
  std::array<GLenum, 4> types;
  std::array<void (*)(GLint, GLsizei, const T*), 4> setters;
};

template <class T>
bool fits(double number) {
  using Limits = std::numeric_limits<T>;
  return !Limits::is_integer ||
         (number == std::floor(number) && number >= Limits::min() && number <= Limits::max());
}

template <class T>
bool set_numbers(const Family<T>& family, GLenum type, GLint location, GLint array_size,
                 const std::vector<double>& numbers) {
  const auto width = std::ranges::find(family.types, type) - family.types.begin() + 1;
  const auto count = static_cast<GLsizei>(std::ssize(numbers) / width);
  if (width > 4 || count * width != std::ssize(numbers) || (count != 1 && array_size == 1) ||
      !std::ranges::all_of(numbers, fits<T>)) {
    return false;
  }
  family.setters.at(width - 1)(location, count, std::vector<T>(numbers.begin(), numbers.end()).data());
  return true;
}

}  // namespace

LinkedProgram::LinkedProgram(const std::vector<Stage>& stages, const std::string& captured)
    : path_(stages.front().source.path()) {
  const GLuint program = program_.name();
  for (const Stage& stage : stages) glAttachShader(program, compile(stage).name());
  if (const char* const output = captured.c_str(); !captured.empty())
    glTransformFeedbackVaryings(program, 1, &output, GL_INTERLEAVED_ATTRIBS);
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    const std::string log = read_text([&](auto... buffer) { glGetProgramInfoLog(program, buffer...); });
    throw DeviceError(fmt::format("{} does not link:\n{}", path_, log));
  }

  GLint count = 0;
  glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
  for (GLint index = 0; index < count; ++index) {
    Slot slot{};
    const std::string name = read_text([&](GLsizei size, GLsizei* length, char* text) {
      glGetActiveUniform(program, index, size, length, &slot.array_size, &slot.type, text);
    });
    slot.name = name.substr(0, name.find('['));
    slot.location = glGetUniformLocation(program, name.c_str());
    if (slot.name == "first_instance") {
      first_instance_ = slot.location;
    } else if (slot.location >= 0) {
      slots_.push_back(slot);
    }
  }
}

void LinkedProgram::use(const Pass& pass) const {
  glUseProgram(program_.name());
  int unit = 0;
  for (const Slot& slot : slots_) {
    if (std::ranges::find(sampler_types, slot.type) != sampler_types.end()) {
      bind_texture(slot, pass, unit++);
    } else {
      set_uniform(slot, pass);
    }
  }
}

void LinkedProgram::set_first_instance(Index first) const {
  glUniform1i(first_instance_, static_cast<GLint>(first));
}

void LinkedProgram::bind_texture(const Slot& slot, const Pass& pass, int unit) const {
  const auto binding = std::ranges::find(pass.textures, slot.name, &Binding::name);
  if (binding == pass.textures.end())
    throw std::logic_error(fmt::format("{} needs the texture '{}'", path_, slot.name));
  const Storage& storage = binding->texture.get().storage();
  if (slot.type !=
      sampler_types.at(static_cast<int>(storage.sampled()) + (storage.layout().planes() == 1 ? 0 : 4))) {
    throw std::logic_error(fmt::format("{}: the sampler '{}' is of the wrong kind for the texture '{}'",
                                       path_, slot.name, storage.info().name));
  }
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(storage.target(), storage.name());
  glUniform1i(slot.location, unit);
}

void LinkedProgram::set_uniform(const Slot& slot, const Pass& pass) const {
  const auto uniform = std::ranges::find(pass.uniforms, slot.name, &Uniform::name);
  if (uniform == pass.uniforms.end())
    throw std::logic_error(fmt::format("{} needs the uniform '{}'", path_, slot.name));

  const auto set = [&]<class T>(const Family<T>& family) {
    return set_numbers(family, slot.type, slot.location, slot.array_size, uniform->numbers);
  };
  const std::array int_setters{glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
  const bool was_set =
      set(Family<GLint>{{GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4}, int_setters}) ||
      set(Family<GLint>{{GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4}, int_setters}) ||
      set(Family<GLuint>{{GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4},
                         {glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv}}) ||
      set(Family<GLfloat>{{GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4},
                          {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv}}) ||
      set(Family<GLdouble>{{GL_DOUBLE, GL_DOUBLE_VEC2, GL_DOUBLE_VEC3, GL_DOUBLE_VEC4},
                           {glUniform1dv, glUniform2dv, glUniform3dv, glUniform4dv}});
  if (!was_set)
    throw std::logic_error(fmt::format("{}: the value of '{}' does not fit its type", path_, slot.name));
}

}  // namespace gpuduel::gl
