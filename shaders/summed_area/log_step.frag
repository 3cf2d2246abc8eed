#version 410 core
// One step of a log-step scan along rows or down columns: each cell takes in the one `back` from it.

#include "common/value.glsl"

uniform usampler2D cells;
uniform ivec2 back;
out uint sum;

void main() {
  ivec2 own = ivec2(gl_FragCoord.xy);
  uint earlier = all(greaterThanEqual(own, back)) ? texelFetch(cells, own - back, 0).x : 0u;
  uint here = texelFetch(cells, own, 0).x;
#if TYPE == F32
  sum = floatBitsToUint(uintBitsToFloat(earlier) + uintBitsToFloat(here));
#else
  sum = earlier + here;
#endif
}
