#version 410 core
// A bit for each of 128 functions: whether it could be on the envelope somewhere in a tile. A tile's masks lie
// side by side.

#include "envelope/tile.glsl"

uniform sampler2D limits;
uniform int masks_per_tile;
out uvec4 mask;

uint mark_32(vec4 corners, vec2 limit, uint first) {
  uint bits = 0u;
  for (uint i = first; i < min(first + 32u, end_function); ++i) {
    vec2 range = range_in(corners, fetch(functions, i));
    if ((side != UPPER && range.x <= limit.x) || (side != LOWER && range.y >= limit.y)) bits |= 1u << (i - first);
  }
  return bits;
}

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  ivec2 tile = ivec2(texel.x / masks_per_tile, texel.y);
  vec4 corners = corners_of(tile);
  vec2 limit = texelFetch(limits, tile, 0).xy;
  uint first = first_function + 128u * uint(texel.x % masks_per_tile);
  for (int word = 0; word < 4; ++word) mask[word] = mark_32(corners, limit, first + 32u * uint(word));
}
