#version 410 core
// In a tile, the lower envelope is nowhere above the first limit, and the upper nowhere below the second.

#include "envelope/tile.glsl"

uniform sampler2D so_far;
out vec4 limits;

void main() {
  ivec2 tile = ivec2(gl_FragCoord.xy);
  vec4 corners = corners_of(tile);
  limits = first_function == 0u ? vec4(BEYOND, -BEYOND, 0.0, 0.0) : texelFetch(so_far, tile, 0);
  for (uint i = first_function; i < end_function; ++i) {
    vec2 range = range_in(corners, fetch(functions, i));
    limits.xy = vec2(min(limits.x, range.y), max(limits.y, range.x));
  }
}
