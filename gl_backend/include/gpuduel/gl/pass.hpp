// A pass: one draw, described in full. Nothing carries over from one to the next.
#pragma once

#include <array>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include <gpuduel/gl/texture.hpp>

namespace gpuduel::gl {

/// llvmpipe silently ends all loops of an invocation after 65,535 turns, so a pass may ask for half that.
inline constexpr Index max_turns = 32768;

/// The textures behind a shader's outputs 0, 1... A texture takes one output for each of its planes.
struct Targets {
  Targets(const Texture& only) : textures{only} {}
  Targets(std::initializer_list<std::reference_wrapper<const Texture>> several) : textures(several) {}

  std::vector<std::reference_wrapper<const Texture>> textures;
};

struct Binding {
  std::string_view name;
  std::reference_wrapper<const Texture> texture;
};

/// Numbers are converted to the type that the shader declares, and must fit it.
struct Uniform {
  template <class T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  Uniform(std::string_view uniform, T number) : name(uniform), numbers{static_cast<double>(number)} {}

  template <glm::length_t length, class T>
  Uniform(std::string_view uniform, const glm::vec<length, T>& vector) : name(uniform) {
    for (glm::length_t i = 0; i < length; ++i) numbers.push_back(vector[i]);
  }

  /// The start of an array, or a matrix column by column.
  template <class T>
  Uniform(std::string_view uniform, const std::vector<T>& array)
      : name(uniform), numbers(array.begin(), array.end()) {}

  std::string_view name;
  std::vector<double> numbers;
};

/// An input of a vertex shader, at the target's lower left, lower right, upper left and upper right corner.
struct Attribute {
  std::string_view name;
  std::array<glm::vec4, 4> corners;
};

/// A rectangle of the target, in texels.
struct Region {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

/// How a float target takes in each fragment.
enum class Blend { replace, add, min, max };

/// Keeps a fragment only if its gl_FragDepth beats the buffer's, which it then replaces.
struct DepthTest {
  enum Keep { less, greater };

  std::reference_wrapper<const Texture> buffer;
  Keep keep = less;
};

struct Pass {
  Targets into;
  std::vector<Binding> textures;
  std::vector<Uniform> uniforms;
  /// The most turns that the loops of one invocation take in all. The runtime cuts the pass into draws short
  /// enough for a desktop's watchdog.
  Index turns = 1;
  /// Unset: the whole target.
  std::optional<Region> region;
  /// Covers the target this many times, in order. A shader reads `flat in int instance`.
  Index instances = 1;
  /// Draws this many points instead, which the program's vertex shader places by gl_VertexID.
  std::optional<Index> points;
  Blend blend = Blend::replace;
  std::optional<DepthTest> depth;
  /// False leaves the targets as they are, for a pass that only counts or only sets depths.
  bool writes_colour = true;
  /// For a vertex shader that does not go by gl_VertexID. A pass of points has none.
  std::vector<Attribute> attributes;
};

}  // namespace gpuduel::gl
