#version 410 core
// In a tile, the level lies between the k-th of the functions' least values and the k-th of their greatest. This
// finds one more bit of the keys of both: it is set if fewer than k keys lie below.

#define TYPE F32
#include "common/value.glsl"
#include "envelope/tile.glsl"

uniform usampler2D so_far;
uniform uint bit;
uniform uint rank;
uniform bool is_last_batch;
out uvec4 keys_and_counts;

void main() {
  ivec2 tile = ivec2(gl_FragCoord.xy);
  vec4 corners = corners_of(tile);
  uvec4 earlier = texelFetch(so_far, tile, 0);
  uvec2 keys = bit == SIGN_BIT ? uvec2(0u) : earlier.xy;
  uvec2 counts = first_function == 0u ? uvec2(0u) : earlier.zw;

  for (uint i = first_function; i < end_function; ++i) {
    uvec2 range = floatBitsToUint(range_in(corners, fetch(functions, i)));
    counts += uvec2(lessThan(uvec2(ordered_key(range.x), ordered_key(range.y)), keys | bit));
  }

  if (is_last_batch) keys |= bit * uvec2(lessThan(counts, uvec2(rank)));
  keys_and_counts = uvec4(keys, counts);
}
