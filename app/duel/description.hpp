// A duel as the user wrote it, on the command line or in a TOML file. No other file has been read yet.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gpuduel/gl/texture.hpp>

#include "duel/shader/shader.hpp"
#include "duel/tolerance.hpp"

namespace gpuduel::app::duel {

struct Request;

struct Format {
  int channels = 4;
  gl::Precision precision = gl::Precision::full;
};

struct Size {
  int width = 0;
  int height = 0;

  Index texels() const { return Index{width} * height; }
  bool operator==(const Size&) const = default;
};

struct FieldDescription {
  std::string name;
  /// With none, every texel starts as `fill`, or as zeros.
  std::string file;
  std::optional<Size> size;
  std::vector<double> fill;
  std::optional<Format> format;
  gl::Filter filter = gl::Filter::nearest;
  gl::Wrap wrap = gl::Wrap::clamp;
  Tolerance tolerance;
  /// A saved array that the field must equal at the end.
  std::string truth;

  /// Takes a format, a filter or a wrap, such as "linear". Throws InputError for any other word.
  void set_sampling(const std::string& word);
};

struct PassDescription {
  ShaderRequest shader;
  /// FILE.cu or FILE.cu:NAME. Empty if the shaders run alone.
  std::string kernel;
  /// The field of each sampler that is not named after one.
  std::map<std::string, std::string> inputs;
  /// Empty: a new rgba32f field for each of the shader's outputs.
  std::vector<std::string> targets;
  Index repeat = 1;
  bool only_in_step_0 = false;
};

struct Description {
  /// The TOML file, or else the shader.
  std::string file;
  std::vector<FieldDescription> fields;
  std::vector<PassDescription> passes;
  Index steps = 1;
  /// Of new fields. Unset: the first field's.
  std::optional<Size> size;
  /// For what a field leaves unset.
  Tolerance tolerance;
  bool kernel_is_truth = false;
};

// These throw InputError.
Description read_toml(const std::string& path);
/// The TOML file or the shader that `request` names, with its options applied.
Description describe(const Request& request);
Size size_from(const std::string& text);

std::string name_of(Format format);
std::string name_of(gl::Filter filter);
std::string name_of(gl::Wrap wrap);
std::string name_of(Size size);

}  // namespace gpuduel::app::duel
