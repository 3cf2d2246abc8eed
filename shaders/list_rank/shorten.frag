#version 410 core
// Makes the next level: each chosen node walks to the next chosen one.

#include "list_rank/walk.glsl"

out uvec2 pointer;

void main() {
  uint node = chosen_in(OWN_INDEX);
  pointer = walk(node < nodes ? pointer_of(node) : uvec2(CYCLE, 0u));
}
