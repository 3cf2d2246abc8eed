#version 410 core
// Each node takes over the pointer of the node that it points to, and so reaches twice as far.

#include "common/fold.glsl"

uniform usampler2D pointers;
out uvec2 pointer;  // A node, and the links to it.

void main() {
  uvec2 own = fetch(pointers, OWN_INDEX).xy;
  uvec2 next = fetch(pointers, own.x).xy;
  pointer = uvec2(next.x, own.y + next.y);
}
