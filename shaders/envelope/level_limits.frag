#version 410 core
// In a tile, the level is nowhere above the first limit and nowhere below the second. The third number is its rank
// among the functions that do not stay wholly below that.

#define TYPE F32
#include "common/value.glsl"
#include "envelope/tile.glsl"

uniform usampler2D keys;
uniform sampler2D so_far;
uniform float rank;
out vec4 limits;

float value_of_key(uint key) { return uintBitsToFloat(key >= SIGN_BIT ? key - SIGN_BIT : (SIGN_BIT - key) | SIGN_BIT); }

void main() {
  ivec2 tile = ivec2(gl_FragCoord.xy);
  vec4 corners = corners_of(tile);
  uvec2 own_keys = texelFetch(keys, tile, 0).xy;
  limits = vec4(value_of_key(own_keys.y), value_of_key(own_keys.x), rank, 0.0);
  if (first_function != 0u) limits.z = texelFetch(so_far, tile, 0).z;
  for (uint i = first_function; i < end_function; ++i)
    limits.z -= float(range_in(corners, fetch(functions, i)).y < limits.y);
}
