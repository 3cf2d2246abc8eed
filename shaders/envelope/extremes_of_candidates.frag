#version 410 core
// A block of 4 x 4 cells tries only the functions that are marked for its tile. The greatest values are negated,
// so that min blending merges the batches of both sides.

#include "envelope/marked.glsl"

layout(location = 0) out vec4 main_side[4];  // The negated greatest, or for the lower envelope the least.
layout(location = 4) out vec4 least_of_extent[4];

vec4 block_xs;
vec4 block_ys;
vec4 least[4];
vec4 greatest[4];

void try_function(vec4 function) {
  for (int row = 0; row < 4; ++row) {
    float y = block_ys[row];
    vec4 values = vec4(value_at(vec2(block_xs.x, y), function), value_at(vec2(block_xs.y, y), function),
                       value_at(vec2(block_xs.z, y), function), value_at(vec2(block_xs.w, y), function));
    least[row] = min(least[row], values);
    greatest[row] = max(greatest[row], values);
  }
}

void main() {
  ivec2 block = ivec2(gl_FragCoord.xy);
  for (int i = 0; i < 4; ++i) {
    vec2 centre = centre_of(4 * block + i);
    block_xs[i] = centre.x;
    block_ys[i] = centre.y;
    least[i] = vec4(BEYOND);
    greatest[i] = vec4(-BEYOND);
  }

  try_marked(4 * block / TILE);

  for (int row = 0; row < 4; ++row) {
    main_side[row] = side == LOWER ? least[row] : -greatest[row];
    least_of_extent[row] = least[row];
  }
}
