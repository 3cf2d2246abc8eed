#version 410 core
// The one edge whose claim was kept puts its end into the next frontier, so no node is listed twice.

#include "bfs/edge.glsl"

uniform sampler2D claims;
out int chosen;

void main() {
  uint from, to;
  bool leads_on = find_edge(from, to);
  chosen = leads_on && claimant(fetch(claims, to).x) == from ? int(to) : -1;
}
