// A user's fragment shader: what it reads and writes. Reading one needs no device.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace gpuduel::app::duel {

/// The numbers of `--set`, by name.
using ShaderValues = std::map<std::string, std::vector<double>>;

struct ShaderRequest {
  std::filesystem::path fragment;
  /// Empty: one is made, which covers the target.
  std::filesystem::path vertex;
  /// glsl, webgl1, webgl2, shadertoy or threejs. Empty: told from the text.
  std::string dialect;
  /// A name that the shader uses and never declares becomes a macro. One that it never uses is ignored.
  ShaderValues values;
};

struct ShaderSampler {
  std::string name;
  bool is_rectangle = false;
  /// As in "wave.frag:3".
  std::string place;
};

struct ShaderUniform {
  std::string name;
  /// Of one element, as in "vec2".
  std::string type;
  /// In all: 6 for `vec2 taps[3]`. 0 if the text does not tell.
  int numbers = 1;
  /// The dialect or an initialiser gives it a value, which `--set` may replace.
  bool has_default = false;
  std::string place;
};

struct ShaderText;

/// Only what its code uses is listed, of the vertex shader too.
struct Shader {
  ShaderRequest request;
  std::string dialect;
  std::vector<ShaderSampler> samplers;
  std::vector<ShaderUniform> uniforms;
  /// Names, by target.
  std::vector<std::string> outputs;
  /// Whether gl_TexCoord[0] counts texels. Otherwise it runs from 0 to 1.
  bool samples_rectangles = false;
  /// Each file that was read, as it was found, by path.
  std::map<std::string, std::string> sources;
  std::shared_ptr<const ShaderText> text;
};

/// Throws InputError for a file that cannot be read, and for an input that no field or value could feed.
Shader read_shader(const ShaderRequest& request);

/// Throws InputError, naming each sampler that is not among `fields` and each uniform without a fit value.
void require_fed(const Shader& shader, const std::vector<std::string>& fields);

}  // namespace gpuduel::app::duel
