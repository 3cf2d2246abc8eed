#version 410 core
// Only floats can be blended. This turns their counts into integers, four to a texel, as the scan takes them.

#include "common/fold.glsl"

uniform sampler2D blended;
uniform uint count;
out uvec4 counts;

float count_at(uint i) { return i < count ? fetch(blended, i).x : 0.0; }

void main() {
  uint first = 4u * OWN_INDEX;
  counts = uvec4(count_at(first), count_at(first + 1u), count_at(first + 2u), count_at(first + 3u));
}
