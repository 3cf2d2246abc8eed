// A cell's equation is (e + l + r) y - l y_before - r y_after = x. A texel holds x, e and r, and l is the r of the
// cell before.

#include "common/exact.glsl"

// (1, 0) for rows, and (0, 1) for columns.
uniform ivec2 along;
uniform sampler2D cells;

// This fragment's place in its line, and the texel of another place in that line.
#define OWN_PLACE (along.x == 1 ? int(gl_FragCoord.x) : int(gl_FragCoord.y))
ivec2 texel_at(int i) { return ivec2(gl_FragCoord.xy) + along * (i - OWN_PLACE); }

bool has_cell(int i) { return i >= 0 && all(lessThan(texel_at(i), textureSize(cells, 0))); }

vec3 equation_at(int i) { return has_cell(i) ? texelFetch(cells, texel_at(i), 0).xyz : vec3(0.0, 1.0, 0.0); }

// An odd cell in terms of its neighbours: the t, a and b of y = t x + a y_before + b y_after.
vec3 weights_of(vec3 before, vec3 odd) {
  precise float diagonal = (odd.y + before.z) + odd.z;
  precise vec3 weights = vec3(1.0, before.z, odd.z) * exact_inverse(diagonal);
  return weights;
}
