#version 410 core
// Four columns of one band of the table, each row to its own plane. The last step of the scan along the rows and
// the last of the scan down the columns happen here together, so the table is written only once.

#include "scan/pyramid.glsl"
#include "summed_area/add.glsl"

uniform usampler2D cells;
uniform usampler2D scanned_groups;
uniform usampler2DArray table_of_bands;
layout(location = 0) out uvec4 table[BAND];

void main() {
  ivec2 own = ivec2(gl_FragCoord.xy);
  int band_above = own.y - 1;
  uvec4 above = uvec4(0u);
  if (band_above >= 0) above = texelFetch(table_of_bands, ivec3(own.x, band_above / BAND, band_above % BAND), 0);

  uvec4 so_far = uvec4(0u);
  for (int row = 0; row < BAND; ++row) {
    so_far = add(so_far, scanned_texel(cells, scanned_groups, own.y * BAND + row, OWN_TEXEL, false));
    table[row] = add(above, so_far);
  }
}
