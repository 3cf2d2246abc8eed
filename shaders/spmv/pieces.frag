#version 410 core
// Adds the products of 32 entries of one row.

#include "sparse/slot.glsl"
#include "spmv/terms.glsl"

out float total;

void main() {
  uint first;
  bool is_whole = find_piece(own_row(), first);
  total = total_of_entries(first, is_whole ? piece : 0u);
}
