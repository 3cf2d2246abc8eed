#version 410 core
// One band of a squashed grid's column scan, each row to its own plane.

#include "summed_area/columns.glsl"

layout(location = 0) out uvec4 scanned[BAND];

void main() {
  uvec4 sums[BAND];
  scan_band(int(gl_FragCoord.x), sums);
  for (int row = 0; row < BAND; ++row) scanned[row] = sums[row];
}
