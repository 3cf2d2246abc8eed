#version 410 core
// The first step of the scan along the rows: for each row of a band, the total of a group of GROUP texels of the
// column scan. A texel of the result holds four rows.

#include "summed_area/columns.glsl"

layout(location = 0) out uvec4 totals[BAND / 4];

void main() {
  uvec4 of_texels[BAND];
  for (int i = 0; i < GROUP; ++i) {
    uvec4 sums[BAND];
    scan_band(int(gl_FragCoord.x) * GROUP + i, sums);
    for (int row = 0; row < BAND; ++row) of_texels[row][i] = total_of(sums[row]);
  }
  for (int row = 0; row < BAND; ++row) totals[row / 4][row % 4] = combine_pairs(of_texels[row]);
}
