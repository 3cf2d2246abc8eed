#version 410 core
// A level of the tree that finds the default range: the least key of a finite value, and the complement of the
// greatest. Each fragment takes sixteen texels, which in the first pass hold four values each.

#include "common/fold.glsl"
#include "common/value.glsl"

uniform usampler2D source;
uniform uint count;
out uvec2 extremes;

const uvec2 NONE = uvec2(0xffffffffu);

uvec2 of_value(uint bits, uint index) {
  bool is_finite = TYPE != F32 || (bits & ~SIGN_BIT) < 0x7f800000u;
  return index < count && is_finite ? uvec2(ordered_key(bits), ~ordered_key(bits)) : NONE;
}

void main() {
  uvec2 least = NONE;
  for (uint i = 0u; i < 16u; ++i) {
    uint index = 16u * OWN_INDEX + i;
    uvec4 words = fetch(source, index);
#if FIRST
    for (uint channel = 0u; channel < 4u; ++channel) least = min(least, of_value(words[channel], 4u * index + channel));
#else
    if (index < count) least = min(least, words.xy);
#endif
  }
  extremes = least;
}
