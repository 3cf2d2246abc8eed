#version 410 core
// Adds up PIECE entries of a long row. Such a piece covers exactly one entry at a multiple of PIECE, and the
// fragment of that multiple takes it.

#include "sparse/row_sum.glsl"

uniform uint entries;
out float sum;

uint row_of(uint entry) {
  uint low = 0u, high = rows;
  while (high - low > 1u) {
    uint middle = (low + high) / 2u;
    if (fetch(starts, middle).x <= entry) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

void main() {
  const uint piece = uint(PIECE);
  uint covered = min(OWN_INDEX * piece, entries - 1u);
  uint row = row_of(covered);
  uint first = covered - (covered - fetch(starts, row).x) % piece;
  bool is_whole = first + piece <= fetch(starts, row + 1u).x;
  for (uint i = 0u; is_whole && i < piece; ++i) push(product_at(first + i), 1u);
  sum = pop_all();
}
