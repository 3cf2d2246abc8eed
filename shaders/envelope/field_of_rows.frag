#version 410 core
// Turns the settled brackets of a band of rows into its part of the field, four cells a fragment.

#include "envelope/sides.glsl"

uniform sampler2D brackets;
uniform uint width;
uniform uint first_cell;
out uvec4 bits;

float field_at(uint own) {
  uint cell = min(own, sample_count - 1u);
  return shown(texelFetch(brackets, ivec2(cell % width, cell / width), 0).z);
}

void main() {
  uint own = 4u * OWN_INDEX - first_cell;
  if (own >= sample_count) discard;  // Another band's.
  bits = floatBitsToUint(vec4(field_at(own), field_at(own + 1u), field_at(own + 2u), field_at(own + 3u)));
}
