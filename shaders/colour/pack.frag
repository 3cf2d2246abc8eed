#version 410 core
// Puts the colours back, four to a texel.

#include "common/fold.glsl"

uniform usampler2D states;
uniform uint rows;
out uvec4 colours;

uint colour_of(uint node) { return fetch(states, min(node, rows - 1u)).x; }

void main() {
  uint node = 4u * OWN_INDEX;
  colours = uvec4(colour_of(node), colour_of(node + 1u), colour_of(node + 2u), colour_of(node + 3u));
}
