#pragma once

#include <map>
#include <string>

namespace gpuduel::gl {

/// GLSL text by path, such as "heat/step.frag". CMake's gpuduel_embed_shaders makes one from a folder.
using ShaderFiles = std::map<std::string, std::string>;

const ShaderFiles& builtin_shaders();

}  // namespace gpuduel::gl
