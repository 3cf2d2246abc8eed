#version 410 core
// Turns a band's answers into its part of the field, four cells a fragment.

#include "envelope/sides.glsl"

// The least and the greatest value, or for a level its bracket.
uniform sampler2D found;
uniform float sign_of_greatest;
uniform uint first_cell;
out uvec4 bits;

float field_at(uint own) {
  vec4 values = fetch(found, min(own, sample_count - 1u));
  float greatest = sign_of_greatest * values.y;
  float main_side = shown(side == LOWER ? values.x : side <= EXTENT ? greatest : values.z);
  precise float result = side == EXTENT ? main_side - shown(values.x) : main_side;
  return result;
}

void main() {
  uint own = 4u * OWN_INDEX - first_cell;
  if (own >= sample_count) discard;  // Another band's.
  bits = floatBitsToUint(vec4(field_at(own), field_at(own + 1u), field_at(own + 2u), field_at(own + 3u)));
}
