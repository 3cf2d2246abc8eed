#version 410 core
// Up the pyramid: each value of this level is the total of a group of texels below.

#include "scan/pyramid.glsl"

uniform usampler2D below;
out uvec4 totals;

uint total_of_group(uint group) {
  int row = int(gl_FragCoord.y);
  uint first = group * uint(GROUP);
  uvec4 of_texels;
  for (int i = 0; i < GROUP; ++i) of_texels[i] = total_of(texel_at(below, row, first + uint(i)));
  return lower(combine_pairs(of_texels));
}

void main() {
  uint first = 4u * OWN_TEXEL;
  totals = uvec4(total_of_group(first), total_of_group(first + 1u), total_of_group(first + 2u),
                 total_of_group(first + 3u));
}
