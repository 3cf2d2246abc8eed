#version 410 core
// Up the pyramid: each value of this level is the total of a group of texels below.

#include "scan/pyramid.glsl"

uniform usampler2D below;
out uvec4 totals;

uint total_of_group(uint group) {
  int row = int(gl_FragCoord.y);
  uint first = group * uint(GROUP);
  uint total = total_of(texel_at(below, row, first));
  for (uint i = 1u; i < uint(GROUP); ++i) total = combine(total, total_of(texel_at(below, row, first + i)));
  return lower(total);
}

void main() {
  uint first = 4u * OWN_TEXEL;
  totals = uvec4(total_of_group(first), total_of_group(first + 1u), total_of_group(first + 2u),
                 total_of_group(first + 3u));
}
