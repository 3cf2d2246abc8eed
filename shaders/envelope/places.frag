#version 410 core
// The centres of a band of the grid's cells, as a list of samples.

#include "common/fold.glsl"

uniform sampler2D xs;
uniform sampler2D ys;
uniform uint width;
uniform uint first_cell;
uniform uint sample_count;
out vec2 place;

void main() {
  uint cell = first_cell + min(OWN_INDEX, sample_count - 1u);
  place = vec2(fetch(xs, cell % width).r, fetch(ys, cell / width).r);
}
