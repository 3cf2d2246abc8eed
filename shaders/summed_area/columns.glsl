// The scan down the columns, a band of BAND = 8 rows at a time. Storing it would cost more than working it out twice.

#include "summed_area/add.glsl"

uniform usampler2D cells;
// The column scan of the bands' totals.
uniform usampler2DArray scanned_bands;

uvec4 sums_after_band(int x, int band) { return texelFetch(scanned_bands, ivec3(x, band / BAND, band % BAND), 0); }

// Four columns of this fragment's band, in the contract's order: blocks of a power of two, largest first. What lies
// past the last row needs no care, because a scan carries nothing backwards.
void scan_band(int x, out uvec4 sums[BAND]) {
  int band = int(gl_FragCoord.y);
  uvec4 rows[BAND - 1];
  for (int row = 0; row < BAND - 1; ++row) rows[row] = texelFetch(cells, ivec2(x, band * BAND + row), 0);
  uvec4 above = band > 0 ? sums_after_band(x, band - 1) : uvec4(0u);

  uvec4 first_pair = add(rows[0], rows[1]);
  sums[0] = add(above, rows[0]);
  sums[1] = add(above, first_pair);
  sums[2] = add(sums[1], rows[2]);
  sums[3] = add(above, add(first_pair, add(rows[2], rows[3])));
  sums[4] = add(sums[3], rows[4]);
  sums[5] = add(sums[3], add(rows[4], rows[5]));
  sums[6] = add(sums[5], rows[6]);
  sums[7] = sums_after_band(x, band);
}
