// What feeds a user's varyings and attributes.
#pragma once

#include <string>
#include <vector>

#include "duel/shader/stage.hpp"

namespace gpuduel::app::duel {

struct VertexInput {
  enum class Holds {
    /// From -1 to 1.
    position,
    /// From 0 to 1.
    coordinates,
    /// From 0 to the target's size.
    texels,
    /// The numbers of `--set`.
    value
  };

  std::string name;
  Holds holds;
};

struct VertexShader {
  std::string path;
  std::string text;
  std::vector<VertexInput> inputs;
};

// Both throw InputError for an input of either shader that nothing feeds.

/// Covers the target, and feeds gl_TexCoord[0] and a lone vec2 varying.
VertexShader default_vertex_shader(const UserStage& fragment, bool counts_texels);

VertexShader own_vertex_shader(const UserStage& vertex, const UserStage& fragment, bool counts_texels,
                               const ShaderValues& values);

/// The numbers in the brackets after `name`, and -1 for each that is not a plain number.
std::vector<int> indices_of(const gl::GlslCode& code, std::string_view name);

}  // namespace gpuduel::app::duel
