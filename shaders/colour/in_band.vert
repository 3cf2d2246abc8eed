#version 410 core
// Chooses the uncoloured nodes of one band of the order. All nodes of a band come before those of the next.

#include "colour/state.glsl"

uniform usampler2D states;
uniform int band;
out int chosen;

void main() {
  uint node = uint(gl_VertexID);
  uint state = fetch(states, node).x;
  int own_band = by_degree ? 31 - findMSB(degree_of(node)) : int((state - UNCOLOURED) >> 26);
  chosen = state >= UNCOLOURED && own_band == band ? int(node) : -1;
}
