// No loop over the functions: the blending unit combines their surfaces.
// The surfaces are drawn by "envelope/surface.frag".
#include "algorithms/envelope/surfaces.hpp"

namespace gpuduel::gl::envelope {

Variant blending() {
  return variant.job<BySurfaces<Keep::between>>(
      {.name = "blending",
       .idea = "a surface for each function; min blending, and two-sided tests for a level"});
}

}  // namespace gpuduel::gl::envelope
