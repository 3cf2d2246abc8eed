#version 410 core
// Finishes a row, from its pieces and the entries after those. Four rows to a fragment would save writes, but
// neighbouring fragments would then read texels that lie far apart.

#include "sparse/row_total.glsl"
#include "spmv/terms.glsl"

out float sum;

void main() {
  uint row = min(OWN_INDEX, rows);  // The texture may reach past the last row.
  sum = row_total(word_at(starts, row), word_at(starts, min(row + 1u, rows)));
}
