#version 410 core
// Joins 32 pieces of a row into one.

#include "sparse/slot.glsl"
#include "sparse/tree.glsl"

uniform sampler2D totals_below;
out float total;

float below(uint slot) { return fetch(totals_below, slot).x; }

void main() {
  uint first_entry;
  if (!find_piece(own_row(), first_entry)) discard;
  uint smaller = piece / ITEMS_IN_PIECE;
  uint first = (first_entry + smaller - 1u) / smaller;
  vec3 tree = EMPTY_TREE;
  for (uint i = 0u; i < ITEMS_IN_PIECE; i += 4u) {
    uint slot = first + i;
    add_four(tree, i, vec4(below(slot), below(slot + 1u), below(slot + 2u), below(slot + 3u)));
  }
  total = total_of(tree);
}
