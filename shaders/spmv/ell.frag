#version 410 core
// One row's products. Its first `width` entries come from a table that is stored by column, so that neighbouring
// fragments read neighbouring texels.

#include "sparse/row_sum.glsl"

uniform usampler2D table;  // A column, and the bits of a value.
uniform uint width;
out float sum;

float product_in_table(uint row, uint position) {
  uvec2 entry = fetch(table, position * rows + row).xy;
  precise float product = uintBitsToFloat(entry.y) * fetch(x, entry.x).x;
  return product;
}

void main() {
  uint row = min(OWN_INDEX, rows - 1u);  // The texture may reach past the last row.
  uint start = fetch(starts, row).x;
  uint end = fetch(starts, row + 1u).x;
  uint entry = push_pieces(start, end);
  for (; entry < min(end, start + width); ++entry) push(product_in_table(row, entry - start), 1u);
  for (; entry < end; ++entry) push(product_at(entry), 1u);
  sum = pop_all();
}
