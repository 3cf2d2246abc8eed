#version 410 core
// Brings all series into one texture.

#include "nbody/series.glsl"

uniform isampler2D holders;
uniform sampler2DArray at_odd_depths;
layout(location = 0) out vec4 series[PLANES];

void main() {
  if ((fetch(holders, OWN_INDEX).w & 1) == 0) discard;
  for (int plane = 0; plane < PLANES; ++plane) series[plane] = two_terms(at_odd_depths, int(OWN_INDEX), plane);
}
