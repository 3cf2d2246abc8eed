#version 410 core
// Squashes each band of BAND rows into one. The table of this shorter grid holds every BAND-th row of the real one.

#include "summed_area/add.glsl"

uniform usampler2D cells;
out uvec4 totals;

void main() {
  ivec2 top = ivec2(gl_FragCoord.xy) * ivec2(1, BAND);
  totals = texelFetch(cells, top, 0);
  for (int row = 1; row < BAND; ++row) totals = add(totals, texelFetch(cells, top + ivec2(0, row), 0));
}
