#version 410 core
// Turns what envelope/extremes_of_candidates.frag found into the field, four cells a fragment.

#include "envelope/sides.glsl"

uniform sampler2DArray main_side;
uniform sampler2DArray least_of_extent;
uniform ivec2 size;
out uvec4 bits;

float field_at(uint cell) {
  int x = int(cell % uint(size.x));
  int y = min(int(cell / uint(size.x)), size.y - 1);
  ivec3 texel = ivec3(x / 4, y / 4, y % 4);
  float found = texelFetch(main_side, texel, 0)[x % 4];
  if (side == LOWER) return shown(found);
  precise float result = shown(-found) - (side == EXTENT ? shown(texelFetch(least_of_extent, texel, 0)[x % 4]) : 0.0);
  return result;
}

void main() {
  uint cell = 4u * OWN_INDEX;
  bits = floatBitsToUint(vec4(field_at(cell), field_at(cell + 1u), field_at(cell + 2u), field_at(cell + 3u)));
}
