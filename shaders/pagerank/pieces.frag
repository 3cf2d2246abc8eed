#version 410 core
// Adds the shares of 32 in-neighbours of one node.

#include "sparse/slot.glsl"
#include "pagerank/terms.glsl"

out float total;

void main() {
  uint first;
  bool is_whole = find_piece(own_row(), first);
  total = total_of_entries(first, is_whole ? piece : 0u);
}
