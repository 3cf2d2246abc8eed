#version 410 core
// Finishes a row, from its pieces and the entries after those. Four rows to a fragment would save writes, but
// neighbouring fragments would then read texels that lie far apart.

#include "sparse/row_total.glsl"
#include "spmv/terms.glsl"

out float sum;

void main() {
  uint row = min(OWN_INDEX, rows);  // The texture may reach past the last row.
  // Three rows in four find their end in the texel of their start.
  uvec4 four_starts = fetch(starts, row / 4u);
  uint end = channel_of(four_starts, row + 1u);
  if (row % 4u == 3u) end = fetch(starts, min(row + 1u, rows) / 4u).x;
  uint start = channel_of(four_starts, row);
  if (row == rows) end = start;
  // A short row gets its own copy of the code, from which `min` lets the compiler drop the loop.
  if (end - start <= 8u) {
    sum = total_of_entries(start, min(end - start, 8u));
  } else {
    sum = row_total(start, end);
  }
}
