// A value's bin, by comparing keys. common/algorithms/histogram/bin_table.hpp explains the uniforms.

#include "common/fold.glsl"
#include "common/value.glsl"

uniform usampler2D starts;
uniform uint first_key;
uniform uint last_key;
uniform uint last_bin;
uniform float first_value;
uniform float scale;
uniform float bias;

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

// The same bin. Float arithmetic nearly always finds it, and two edges confirm it.
uint guessed_bin(uint bits) {
  uint key = ordered_key(bits);
  float along = TYPE == F32 ? uintBitsToFloat(bits) - first_value : float(key - first_key);
  uint guess = min(uint(max(along * scale + bias, 0.0)), last_bin);
  uint start = fetch(starts, guess).x;
  uint end = guess == last_bin ? last_key + 1u : fetch(starts, guess + 1u).x;
  return key - start < end - start ? guess : searched_bin(bits);
}
