#version 410 core
// Four columns of one band of the table, each row to its own plane. The last step of the scan down the columns and
// the last of the scan along the rows happen here together, so the table is written only once.

#include "scan/pyramid.glsl"
#include "summed_area/columns.glsl"

uniform usampler2D scanned_groups;
layout(location = 0) out uvec4 table[BAND];

void main() {
  ivec2 own = ivec2(gl_FragCoord.xy);
  int first = own.x - own.x % GROUP;
  uvec4 sums[BAND];
  uvec3 earlier_totals[BAND];
  for (int row = 0; row < BAND; ++row) earlier_totals[row] = uvec3(0u);
  for (int i = 0; i < GROUP - 1; ++i) {
    if (first + i < own.x) {
      scan_band(first + i, sums);
      for (int row = 0; row < BAND; ++row) earlier_totals[row][i] = total_of(sums[row]);
    }
  }

  scan_band(own.x, sums);
  for (int row = 0; row < BAND; ++row)
    table[row] = scan_in_group(sums[row], earlier_totals[row], scanned_groups, own.y * BAND + row, OWN_TEXEL, false);
}
