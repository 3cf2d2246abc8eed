// A value's bin, by comparing keys. common/algorithms/histogram/bin_table.hpp explains the uniforms.

#include "common/fold.glsl"
#include "common/value.glsl"

uniform usampler2D starts;
uniform uint first_key;
uniform uint last_key;
uniform uint last_bin;

const uint NO_BIN = 0xffffffffu;

// The last bin that starts at or below the value. It takes up to 22 turns.
uint searched_bin(uint bits) {
  uint key = ordered_key(bits);
  if (key < first_key || key > last_key) return NO_BIN;
  uint low = 0u;
  for (uint high = last_bin; low < high;) {
    uint middle = (low + high + 1u) / 2u;
    if (fetch(starts, middle).x <= key) {
      low = middle;
    } else {
      high = middle - 1u;
    }
  }
  return low;
}
