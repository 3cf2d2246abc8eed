#version 410 core
// An unreached node takes the lowest claim of its in-neighbours.

#include "bfs/terms.glsl"
#include "sparse/row_total.glsl"

uniform int level;
layout(location = 0) out int found_at;
layout(location = 1) out float claim;

void main() {
  uint node = OWN_INDEX;
  claim = NO_CLAIM;
  if (node < rows && fetch(levels, node).x < 0) claim = row_total(word_at(starts, node), word_at(starts, node + 1u));
  if (claim == NO_CLAIM) discard;
  found_at = level;
}
