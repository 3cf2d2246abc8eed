#version 410 core
// The first states of four nodes. Those with no neighbours, and those past the last node, take colour 0 at once.

#include "colour/state.glsl"

out uvec4 states;

uint first_state(uint node, uint degree) { return degree == 0u ? 0u : uncoloured_state(node, degree); }

void main() {
  uvec4 first, end;
  find_four_rows(OWN_INDEX, first, end);
  uvec4 degrees = end - first;
  uint node = 4u * OWN_INDEX;
  states = uvec4(first_state(node, degrees.x), first_state(node + 1u, degrees.y), first_state(node + 2u, degrees.z),
                 first_state(node + 3u, degrees.w));
}
