#version 410 core
// 1 for each key whose bit is 0, four to a texel.

#include "common/fold.glsl"
#include "common/value.glsl"

uniform usampler2D keys;
uniform uint bit;
out uvec4 flags;

uint flag_of(uint index) { return ~ordered_key(fetch(keys, index).x) >> bit & 1u; }

void main() {
  uint first = 4u * OWN_INDEX;
  flags = uvec4(flag_of(first), flag_of(first + 1u), flag_of(first + 2u), flag_of(first + 3u));
}
