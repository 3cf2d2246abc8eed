#version 410 core
// The best of a range of masks, adding up the weights afresh for each.

#include "even_split/weights.glsl"

layout(location = 0) out uint least;
layout(location = 1) out uint best_offset;

void main() {
  least = 0xffffffffu;
  for (uint offset = 0u; offset < 1u << range_bits; ++offset) {
    uint difference = uint(abs(balance_of(mask_in(OWN_INDEX, offset), 0)));
    if (difference < least) {
      least = difference;
      best_offset = offset;
    }
  }
}
