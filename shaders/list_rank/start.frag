#version 410 core
// Each node points to the next, one link away. A root points to itself, no links away.

#include "common/fold.glsl"

uniform isampler2D links;
uniform uint nodes;
out uvec2 pointer;  // A node, and the links to it.

void main() {
  uint node = min(OWN_INDEX, nodes - 1u);
  int link = fetch(links, node).x;
  uint next = link < 0 ? node : uint(link);
  pointer = uvec2(next, next == node ? 0u : 1u);
}
