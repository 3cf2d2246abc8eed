#include "runtime/linked_program.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <iterator>
#include <limits>

#include <fmt/format.h>

#include "formats/output_file.hpp"
#include "runtime/compute_form.hpp"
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
void dump(const Stage& stage) {
  const char* const folder = std::getenv("GPUDUEL_DUMP_SHADERS");
  if (folder == nullptr) return;
  const ShaderSource& source = stage.source;
  std::string name = source.path() + (stage.kind == GL_COMPUTE_SHADER ? ".comp" : "");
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
  dump(stage);
  return shader;
}

void require_fed_varyings(const std::vector<Stage>& stages, const std::vector<GlslCode>& codes) {
  for (std::size_t reader = 0; reader + 1 < stages.size(); ++reader) {
    const std::vector<Declaration> unfed = unfed_inputs(codes[reader], codes[reader + 1]);
    if (unfed.empty()) continue;
    const Token& name = unfed.front().name;
    throw DeviceError(fmt::format("{}: nothing feeds the varying '{}': {} does not write it",
                                  stages[reader].source.place(name.line), name.text,
                                  stages[reader + 1].source.path()));
  }
}

// By target, and then by Sampled.
constexpr std::array<GLenum, 3> sampler_targets{GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_RECTANGLE};
constexpr std::array<GLenum, 12> sampler_types{
    GL_SAMPLER_2D,       GL_INT_SAMPLER_2D,       GL_UNSIGNED_INT_SAMPLER_2D,       GL_SAMPLER_2D,
    GL_SAMPLER_2D_ARRAY, GL_INT_SAMPLER_2D_ARRAY, GL_UNSIGNED_INT_SAMPLER_2D_ARRAY, GL_SAMPLER_2D_ARRAY,
    GL_SAMPLER_2D_RECT,  GL_INT_SAMPLER_2D_RECT,  GL_UNSIGNED_INT_SAMPLER_2D_RECT,  GL_SAMPLER_2D_RECT};

GLenum sampler_type_of(const Storage& storage) {
  const auto target = std::ranges::find(sampler_targets, storage.target()) - sampler_targets.begin();
  return sampler_types.at(4 * target + static_cast<int>(storage.sampled()));
}

/// What a uniform holds now, element after element.
std::vector<double> numbers_of(GLuint program, const std::string& name, GLint array_size) {
  std::vector<double> numbers;
  for (GLint element = 0; element < array_size; ++element) {
    const std::string element_name = element == 0 ? name : fmt::format("{}[{}]", name, element);
    // The call writes as many as the type has.
    std::array<double, 16> read{};
    read.fill(std::numeric_limits<double>::quiet_NaN());
    glGetUniformdv(program, glGetUniformLocation(program, element_name.c_str()), read.data());
    std::ranges::copy_if(read, std::back_inserter(numbers),
                         [](double number) { return !std::isnan(number); });
  }
  return numbers;
}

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
bool set_numbers(const Family<T>& family, GLenum type, GLint location, bool is_array,
                 const std::vector<double>& numbers) {
  const auto width = std::ranges::find(family.types, type) - family.types.begin() + 1;
  const auto count = static_cast<GLsizei>(std::ssize(numbers) / width);
  if (width > 4 || count * width != std::ssize(numbers) || (count != 1 && !is_array) ||
      !std::ranges::all_of(numbers, fits<T>)) {
    return false;
  }
  family.setters.at(width - 1)(location, count, std::vector<T>(numbers.begin(), numbers.end()).data());
  return true;
}

bool set_matrices(GLenum type, GLint location, bool is_array, const std::vector<double>& numbers) {
  struct Matrix {
    GLenum type;
    GLsizei size;
    void (*set)(GLint, GLsizei, GLboolean, const GLfloat*);
  };
  const std::array<Matrix, 9> matrices{{{GL_FLOAT_MAT2, 4, glUniformMatrix2fv},
                                        {GL_FLOAT_MAT3, 9, glUniformMatrix3fv},
                                        {GL_FLOAT_MAT4, 16, glUniformMatrix4fv},
                                        {GL_FLOAT_MAT2x3, 6, glUniformMatrix2x3fv},
                                        {GL_FLOAT_MAT3x2, 6, glUniformMatrix3x2fv},
                                        {GL_FLOAT_MAT2x4, 8, glUniformMatrix2x4fv},
                                        {GL_FLOAT_MAT4x2, 8, glUniformMatrix4x2fv},
                                        {GL_FLOAT_MAT3x4, 12, glUniformMatrix3x4fv},
                                        {GL_FLOAT_MAT4x3, 12, glUniformMatrix4x3fv}}};
  const auto* const matrix = std::ranges::find(matrices, type, &Matrix::type);
  if (matrix == matrices.end()) return false;
  const auto count = static_cast<GLsizei>(std::ssize(numbers) / matrix->size);
  if (count * matrix->size != std::ssize(numbers) || (count != 1 && !is_array)) return false;
  matrix->set(location, count, GL_FALSE, std::vector<GLfloat>(numbers.begin(), numbers.end()).data());
  return true;
}

}  // namespace

LinkedProgram::LinkedProgram(const std::vector<Stage>& stages, const std::string& captured)
    : path_(stages.front().source.path()), is_compute_(stages.front().kind == GL_COMPUTE_SHADER) {
  const GLuint program = program_.name();
  std::vector<GlslCode> codes;
  for (const Stage& stage : stages) {
    glAttachShader(program, compile(stage).name());
    codes.emplace_back(stage.source.text(), stage.kind == GL_FRAGMENT_SHADER);
  }
  require_fed_varyings(stages, codes);
  if (const char* const output = captured.c_str(); !captured.empty())
    glTransformFeedbackVaryings(program, 1, &output, GL_INTERLEAVED_ATTRIBS);
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    const std::string log = read_text([&](auto... buffer) { glGetProgramInfoLog(program, buffer...); });
    throw DeviceError(fmt::format("{} does not link:\n{}", path_, log));
  }
  list_uniforms(codes);
  if (!is_compute_) list_attributes();
}

void LinkedProgram::list_uniforms(const std::vector<GlslCode>& codes) {
  const GLuint program = program_.name();
  GLint count = 0;
  glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
  for (GLint index = 0; index < count; ++index) {
    Slot slot{};
    GLint used_elements = 0;
    const std::string name = read_text([&](GLsizei size, GLsizei* length, char* text) {
      glGetActiveUniform(program, index, size, length, &used_elements, &slot.type, text);
    });
    // An array of which only the first element is used has the size 1.
    slot.is_array = name.ends_with("[0]") || used_elements > 1;
    slot.name = name.ends_with("[0]") ? name.substr(0, name.size() - 3) : name;
    slot.location = glGetUniformLocation(program, name.c_str());
    if (slot.name == "first_instance") {
      first_instance_ = slot.location;
    } else if (slot.location >= 0 && !(is_compute_ && slot.name.starts_with(wide_prefix))) {
      const auto initialises = [&](const GlslCode& code) {
        const Declaration* const declared = code.find(slot.name.substr(0, slot.name.find_first_of(".[")));
        return declared != nullptr && declared->storage == "uniform" && declared->has_initialiser;
      };
      if (std::ranges::any_of(codes, initialises))
        slot.initial = numbers_of(program, slot.name, used_elements);
      slots_.push_back(slot);
    }
  }
}

void LinkedProgram::list_attributes() {
  const GLuint program = program_.name();
  VertexInputs::Locations locations;
  GLint count = 0;
  glGetProgramiv(program, GL_ACTIVE_ATTRIBUTES, &count);
  for (GLint index = 0; index < count; ++index) {
    GLint array_size = 0;
    GLenum type = 0;
    const std::string name = read_text([&](GLsizei size, GLsizei* length, char* text) {
      glGetActiveAttrib(program, index, size, length, &array_size, &type, text);
    });
    if (!name.starts_with("gl_")) locations.emplace_back(name, glGetAttribLocation(program, name.c_str()));
  }
  if (!locations.empty()) vertex_inputs_ = std::make_unique<VertexInputs>(std::move(locations));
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
  if (slot.type != sampler_type_of(storage)) {
    throw std::logic_error(fmt::format("{}: the sampler '{}' is of the wrong kind for the texture '{}'",
                                       path_, slot.name, storage.info().name));
  }
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(storage.target(), storage.name());
  glUniform1i(slot.location, unit);
}

void LinkedProgram::set_uniform(const Slot& slot, const Pass& pass) const {
  const auto uniform = std::ranges::find(pass.uniforms, slot.name, &Uniform::name);
  if (uniform == pass.uniforms.end() && slot.initial.empty())
    throw std::logic_error(fmt::format("{} needs the uniform '{}'", path_, slot.name));
  const std::vector<double>& numbers = uniform == pass.uniforms.end() ? slot.initial : uniform->numbers;

  const auto set = [&]<class T>(const Family<T>& family) {
    return set_numbers(family, slot.type, slot.location, slot.is_array, numbers);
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
                           {glUniform1dv, glUniform2dv, glUniform3dv, glUniform4dv}}) ||
      set_matrices(slot.type, slot.location, slot.is_array, numbers);
  if (!was_set)
    throw std::logic_error(fmt::format("{}: the value of '{}' does not fit its type", path_, slot.name));
}

}  // namespace gpuduel::gl
