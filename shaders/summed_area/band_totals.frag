#version 410 core
// Squashes each band of BAND rows into one. This shorter grid's column scan holds every BAND-th row of the real one.

#include "summed_area/add.glsl"

uniform usampler2D cells;
out uvec4 totals;

uvec4 at(int row) { return texelFetch(cells, ivec2(gl_FragCoord.xy) * ivec2(1, BAND) + ivec2(0, row), 0); }
uvec4 four_rows(int first) { return add(add(at(first), at(first + 1)), add(at(first + 2), at(first + 3))); }

void main() { totals = add(four_rows(0), four_rows(4)); }
