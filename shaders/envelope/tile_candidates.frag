#version 410 core
// A bit for each of 128 functions: whether it could be on the envelope or the level somewhere in a tile. A tile's
// masks lie side by side.

#include "envelope/tile.glsl"

uniform sampler2D limits;
uniform int masks_per_tile;
out uvec4 mask;

bool is_candidate(vec2 range, vec2 limit) {
  bool is_low_enough = range.x <= limit.x;
  bool is_high_enough = range.y >= limit.y;
  if (side == LEVEL) return is_low_enough && is_high_enough;
  return (side != UPPER && is_low_enough) || (side != LOWER && is_high_enough);
}

uint mark_32(vec4 corners, vec2 limit, uint first) {
  uint bits = 0u;
  for (uint i = first; i < min(first + 32u, end_function); ++i) {
    if (is_candidate(range_in(corners, fetch(functions, i)), limit)) bits |= 1u << (i - first);
  }
  return bits;
}

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  ivec2 tile = ivec2(texel.x / masks_per_tile, texel.y);
  vec4 corners = corners_of(tile);
  vec2 limit = texelFetch(limits, tile, 0).xy;
  uint first = first_function + 128u * uint(texel.x % masks_per_tile);
  mask = uvec4(mark_32(corners, limit, first), mark_32(corners, limit, first + 32u),
               mark_32(corners, limit, first + 64u), mark_32(corners, limit, first + 96u));
}
