#version 410 core
// Finds the bins of 32 values, and stores them sideways: word b holds bit b of all 32 bin numbers.

#include "common/search.glsl"
#include "histogram/bins.glsl"

uniform usampler2D values;
uniform uint count;
uniform float first_value;
uniform float scale;
uniform float bias;
layout(location = 0) out uvec4 slices[3];

// A value's bin. Float arithmetic nearly always finds it, and two edges confirm it.
uint guessed_bin(uint bits) {
  uint key = ordered_key(bits);
  float along = TYPE == F32 ? uintBitsToFloat(bits) - first_value : float(key - first_key);
  uint guess = min(uint(max(along * scale + bias, 0.0)), last_bin);
  uint start = fetch(starts, guess).x;
  uint end = guess == last_bin ? last_key + 1u : fetch(starts, guess + 1u).x;
  return key - start < end - start ? guess : searched_bin(bits);
}

void main() {
  uvec4 so_far[3] = uvec4[](uvec4(0u), uvec4(0u), uvec4(0u));
  for (uint texel = 8u * OWN_INDEX; texel < 8u * OWN_INDEX + 8u; ++texel) {
    uvec4 four = fetch(values, texel);
    for (uint channel = 0u; channel < 4u; ++channel) {
      uint bin = 4u * texel + channel < count ? guessed_bin(four[channel]) : NO_BIN;
      for (int i = 0; i < 3; ++i) so_far[i] = so_far[i] * 2u + (uvec4(bin) >> (uvec4(0, 1, 2, 3) + uint(4 * i)) & 1u);
    }
  }
  slices = so_far;
}
