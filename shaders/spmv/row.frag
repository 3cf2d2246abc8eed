#version 410 core
// One row's products, added in pairs.

#include "sparse/row_sum.glsl"

out float sum;

void main() {
  uint row = min(OWN_INDEX, rows - 1u);  // The texture may reach past the last row.
  uint start = fetch(starts, row).x;
  uint end = fetch(starts, row + 1u).x;
  for (uint entry = push_pieces(start, end); entry < end; ++entry) push(product_at(entry), 1u);
  sum = pop_all();
}
