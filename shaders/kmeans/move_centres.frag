#version 410 core
// Divides each sum by its count. An empty cluster keeps its centre.

#include "common/exact.glsl"
#include "kmeans/tally.glsl"

uniform usampler2D totals;
out uvec4 moved;

uint mean_at(uint index) {
  Cell cell = cell_of(index);
  uvec4 total = cell.centre < k ? fetch(totals, total_at(cell)) : uvec4(0u);
  if (total.z == 0u) return word(centres, index);

  precise double sum = double(int(total.y)) * double(TWO_TO_32) + double(total.x);
  // The scale is a power of two, so negating its exponent inverts it.
  float unscale = uintBitsToFloat(0x7f000000u - floatBitsToUint(fetch(fixed_scales, cell.column).x));
  precise float mean = exact_mean(sum, total.z) * unscale;
  return floatBitsToUint(mean);
}

void main() {
  moved = uvec4(0u);
  for (uint i = 0u; i < WIDTH; ++i) moved[i] = mean_at(OWN_INDEX * WIDTH + i);
}
