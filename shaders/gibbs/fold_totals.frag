#version 410 core
// Adds the totals of the last few sweeps, four floats to a texel, to the doubles.

#include "common/fold.glsl"

uniform usampler2D totals;
uniform sampler2D recent;
uniform uint rows;
out uvec2 total;

void main() {
  uint row = OWN_INDEX % rows;
  float added = fetch(recent, OWN_INDEX / rows * ((rows + 3u) / 4u) + row / 4u)[row % 4u];
  total = unpackDouble2x32(packDouble2x32(fetch(totals, OWN_INDEX).xy) + double(added));
}
