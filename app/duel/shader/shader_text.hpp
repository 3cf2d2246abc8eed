#pragma once

#include <string>

#include "duel/shader/coordinates.hpp"
#include "duel/shader/shader.hpp"

namespace gpuduel::app::duel {

/// A user's shader as the driver gets it.
struct ShaderText {
  /// The macro `resolution` of three.js goes between these two, once the size is known.
  std::string head;
  std::string body;
  bool needs_resolution = false;
  bool discards = false;
  VertexShader vertex;
};

}  // namespace gpuduel::app::duel
