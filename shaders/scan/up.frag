#version 410 core
// Up the pyramid: each value of this level is the total of a group of GROUP texels below. What lies past the end
// of a list needs no care, because a scan carries nothing backwards.

#include "common/fold.glsl"
#include "scan/operation.glsl"

uniform usampler2D below;
out uvec4 totals;

uint total_of_group(uint group) {
  uint first = group * uint(GROUP);
  uint total = total_of(fetch(below, first));
  for (uint i = 1u; i < uint(GROUP); ++i) total = combine(total, total_of(fetch(below, first + i)));
  return lower(total);
}

void main() {
  uint first = 4u * OWN_INDEX;
  totals = uvec4(total_of_group(first), total_of_group(first + 1u), total_of_group(first + 2u),
                 total_of_group(first + 3u));
}
