#version 410 core
// Merges what the slices found for one sample.

#include "common/fold.glsl"

uniform sampler2D partials;
uniform uint sample_count;
uniform uint slices;
uniform bool keeps_extremes;
uniform uint rank;
out vec4 answer;

vec4 partial_of(uint slice) {
  uint fragment = slice * sample_count + min(OWN_INDEX, sample_count - 1u);
  return texelFetch(partials, ivec2(fragment % uint(ACROSS), fragment / uint(ACROSS)), 0);
}

void main() {
  vec2 extremes = partial_of(0u).xy;
  // The rank comes off in double: near it, the difference is exact as a float even when the count is not.
  dvec4 total = dvec4(-double(rank));
  for (uint slice = 0u; slice < slices; ++slice) {
    vec4 partial = partial_of(slice);
    extremes = vec2(min(extremes.x, partial.x), max(extremes.y, partial.y));
    total += partial;
  }
  answer = keeps_extremes ? vec4(extremes, 0.0, 0.0) : vec4(total);
}
