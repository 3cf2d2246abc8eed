// How gl-wide makes a compute shader of a fragment shader.
#pragma once

#include <optional>
#include <string_view>

#include "runtime/shader_source.hpp"

namespace gpuduel::gl {

/// The texels of one work group: a rectangle, as fragments are shaded and as textures lie in memory.
inline constexpr int group_width = 16;
inline constexpr int group_height = 8;

/// The names that the compute form adds start with this.
inline constexpr std::string_view wide_prefix = "wide_";
inline constexpr int wide_region_location = 0;

/// Shades one texel of a region in each invocation, and stores output i in image unit i. Nothing for a shader
/// that needs a rasteriser, or that discards outside its main().
std::optional<ShaderSource> compute_form_of(const ShaderSource& fragment);

}  // namespace gpuduel::gl
