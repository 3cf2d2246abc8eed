#version 410 core
// A block of 4 x 4 cells tries only the functions that are marked for its tile. The greatest values are negated,
// so that min blending merges the batches of both sides.

#include "envelope/tile.glsl"

uniform usampler2D masks;
uniform int masks_per_tile;
layout(location = 0) out vec4 main_side[4];  // The negated greatest, or for the lower envelope the least.
layout(location = 4) out vec4 least_of_extent[4];

vec4 block_xs;
vec4 block_ys;
vec4 least[4];
vec4 greatest[4];

void try_marked(uint bits, uint first) {
  for (; bits != 0u; bits &= bits - 1u) {
    vec4 function = fetch(functions, first + uint(findLSB(bits)));
    for (int row = 0; row < 4; ++row) {
      vec4 values;
      for (int i = 0; i < 4; ++i) values[i] = value_at(vec2(block_xs[i], block_ys[row]), function);
      least[row] = min(least[row], values);
      greatest[row] = max(greatest[row], values);
    }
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

  ivec2 tile = 4 * block / TILE;
  for (int i = 0; i < masks_per_tile; ++i) {
    uvec4 mask = texelFetch(masks, ivec2(tile.x * masks_per_tile + i, tile.y), 0);
    if (mask == uvec4(0u)) continue;
    for (int word = 0; word < 4; ++word) try_marked(mask[word], first_function + uint(128 * i + 32 * word));
  }

  for (int row = 0; row < 4; ++row) {
    main_side[row] = side == LOWER ? least[row] : -greatest[row];
    least_of_extent[row] = least[row];
  }
}
