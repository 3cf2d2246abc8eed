#version 410 core
// Down the pyramid: the scanned level above says what lies before this texel's group, and the rest is close by.

#include "common/search.glsl"
#include "scan/operation.glsl"

uniform usampler2D values;
uniform usampler2D scanned_above;
uniform bool exclusive;
out uvec4 scanned;

void main() {
  uint own = OWN_INDEX;
  uint group = own / uint(GROUP);
  uint before_group = group == 0u ? identity() : lift(word_at(scanned_above, group - 1u));

  uint so_far = identity();
  for (uint i = 0u; i < uint(GROUP - 1); ++i) {
    uint texel = group * uint(GROUP) + i;
    if (texel < own) so_far = combine(so_far, total_of(fetch(values, texel)));
  }

  uvec4 four = fetch(values, own);
  for (int i = 0; i < 4; ++i) {
    uint with_value = combine(so_far, lift(four[i]));
    scanned[i] = lower(combine(before_group, exclusive ? so_far : with_value));
    so_far = with_value;
  }
}
