// Lists in which one fragment writes sixteen neighbouring words; see shaders/common/cells.glsl.
#pragma once

#include <gpuduel/gl.hpp>

namespace gpuduel::gl {

inline constexpr Packing in_cells{.channels = 4, .planes = 4};
inline constexpr Index cell_size = 16;

}  // namespace gpuduel::gl
