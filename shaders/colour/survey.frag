#version 410 core
// Looks at one share of a node's neighbours: which colours they have taken, and whether it must wait for one.

#include "colour/neighbours.glsl"
#include "colour/survey.glsl"

uniform usampler2D states;
uniform usampler2D progress;
uniform uint batch;
out uvec4 finding;

void main() {
  uint node = fetch(list, first_in_list + min(OWN_INDEX / shares, batch - 1u)).x;
  uint own_state = fetch(states, node).x;
  uvec2 own_progress = fetch(progress, node).xy;
  finding = uvec4(0u, 0u, NOT_SURVEYED, 0u);
  if (own_state < UNCOLOURED) return;
  if (own_progress.y != 0u && fetch(states, own_progress.y - 1u).x >= UNCOLOURED) return;

  uint lowest = own_progress.x;
  uvec2 taken = uvec2(0u);
  uint awaited = 0u;
  uint start = word_at(starts, node), end = word_at(starts, node + 1u);
  for (uint texel = start / 4u + OWN_INDEX % shares; 4u * texel < end; texel += shares) {
    uvec4 neighbours = neighbours_in(texel, entries_in(texel, start, end));
    uvec4 theirs = uvec4(fetch(states, neighbours.x).x, fetch(states, neighbours.y).x, fetch(states, neighbours.z).x,
                         fetch(states, neighbours.w).x);
    if (all(greaterThan(theirs, uvec4(own_state)))) continue;  // Most of a hub's neighbours come later.
    for (uint i = 0u; i < 4u; ++i) {
      uint neighbour = channel_of(neighbours, i), state = channel_of(theirs, i);
      uint bit = state - lowest;
      if (bit < 64u) taken |= bit < 32u ? uvec2(1u << bit, 0u) : uvec2(0u, 1u << (bit - 32u));
      if (waits_for(node, own_state, neighbour, state)) awaited = neighbour + 1u;
    }
  }
  finding = uvec4(taken, lowest, awaited);
}
