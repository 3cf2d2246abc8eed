#version 410 core
// Chooses the nodes of a list that still have no colour.

#include "colour/state.glsl"

uniform usampler2D list;
uniform usampler2D states;
out int chosen;

void main() {
  uint node = fetch(list, uint(gl_VertexID)).x;
  chosen = fetch(states, node).x >= UNCOLOURED ? int(node) : -1;
}
