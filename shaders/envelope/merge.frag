#version 410 core
// Merges what the slices found for one sample, in their order.

#include "envelope/combine.glsl"

uniform sampler2DArray partials;
uniform uint groups;
uniform uint slices;
uniform uint rank;
out vec4 answer;

void main() {
  uint own = min(OWN_INDEX, sample_count - 1u);
  dvec4 total = NOTHING;
  for (uint slice = 0u; slice < slices; ++slice) {
    uint fragment = slice * groups + own / uint(GROUP);
    total = merged(total, texelFetch(partials, ivec3(fragment % uint(ACROSS), fragment / uint(ACROSS), own % uint(GROUP)), 0));
  }
  // Near the rank, a surplus is exact as a float even when its count is not.
  answer = vec4(total - dvec4(IS_COUNT) * double(rank));
}
