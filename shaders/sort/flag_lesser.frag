#version 410 core
// 1 for each key that precedes its segment's pivot, four to a texel.

#include "sort/pivot.glsl"

uniform uint count;
out uvec4 flags;

uint flag_of(uint i) {
  if (i >= count) return 0u;
  uvec2 segment = fetch(segments, i).xy;
  if (is_sorted(segment)) return 0u;
  return precedes(fetch(places, i).xy, fetch(places, pivot_of(segment)).xy) ? 1u : 0u;
}

void main() {
  uint first = 4u * OWN_INDEX;
  flags = uvec4(flag_of(first), flag_of(first + 1u), flag_of(first + 2u), flag_of(first + 3u));
}
