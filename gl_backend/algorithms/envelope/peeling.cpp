// A test from one side, like a depth test, can only find the next layer above the last.
// The surfaces are drawn by "envelope/surface.frag".
#include "algorithms/envelope/surfaces.hpp"

namespace gpuduel::gl::envelope {

Variant peeling() {
  return variant.job<BySurfaces<Keep::above>>(
      {.name = "peeling", .idea = "as blending, but one-sided tests peel a level off in k passes"});
}

}  // namespace gpuduel::gl::envelope
