#version 410 core
// Ranks a level from the one above: each node walks to a chosen one, and adds that one's rank.

#include "list_rank/walk.glsl"

uniform usampler2D ranked_above;

uvec2 ranked(uint node) {
  uvec2 pointer = walk(uvec2(node, 0u));
  if (!has_ended(pointer)) pointer = fetch(ranked_above, pointer.x).xy + uvec2(0u, pointer.y);
  // The top level is one node. If it still points to a node, that is itself.
  return has_ended(pointer) ? pointer : uvec2(CYCLE, 0u);
}

#if FIRST
layout(location = 0) out int rank;
layout(location = 1) out int root;

// A query counts the nodes that are ranked here.
void main() {
  uvec2 pointer = ranked(min(OWN_INDEX, nodes - 1u));
  if (pointer.x == TOO_FAR || OWN_INDEX >= nodes) discard;
  rank = pointer.x == CYCLE ? -1 : int(pointer.y);
  root = pointer.x == CYCLE ? -1 : int(pointer.x - ROOT);
}
#else
out uvec2 pointer;

void main() { pointer = ranked(min(OWN_INDEX, nodes - 1u)); }
#endif
