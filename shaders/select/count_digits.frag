#version 410 core
// Of the values whose places begin with the digits found so far, counts how many have each next digit. A place
// is a value's key and then its position, and a digit has four bits.

#include "common/fold.glsl"
#include "common/value.glsl"

uniform usampler2D values;
uniform uint count;
uniform uint fragments;
uniform uvec2 known_bits;
uniform uvec2 known_digits;
uniform bool in_position;
uniform uint shift;
layout(location = 0) out uvec4 counts[4];

void main() {
  // A byte for each digit: a fragment reads fewer than 256 values.
  uvec4 bytes = uvec4(0u);
  for (uint texel = OWN_INDEX; texel <= (count - 1u) / 4u; texel += fragments) {
    uvec4 four = fetch(values, texel);
    for (uint channel = 0u; channel < 4u; ++channel) {
      uvec2 place = uvec2(ordered_key(four[channel]), 4u * texel + channel);
      if ((place & known_bits) == known_digits && place.y < count) {
        uint digit = (in_position ? place.y : place.x) >> shift & 15u;
        bytes += uvec4(equal(uvec4(digit / 4u), uvec4(0, 1, 2, 3))) << 8u * (digit % 4u);
      }
    }
  }
  for (int plane = 0; plane < 4; ++plane) counts[plane] = uvec4(bytes[plane]) >> uvec4(0, 8, 16, 24) & 255u;
}
