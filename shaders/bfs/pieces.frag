#version 410 core
// The lowest claim among 32 in-neighbours of an unreached node.

#include "bfs/terms.glsl"
#include "sparse/slot.glsl"

out float claim;

void main() {
  uint node = own_row();
  uint first = 0u;
  bool is_needed = fetch(levels, node).x < 0;
  if (is_needed) is_needed = find_piece(node, first);
  claim = total_of_entries(first, is_needed ? piece : 0u);
}
