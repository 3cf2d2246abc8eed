#version 410 core
// A round for the earliest uncoloured node of four. With many neighbours each, the other three would rarely be
// ready, and looking at them would take most of the time.

#include "colour/neighbours.glsl"
#include "colour/state.glsl"

uniform usampler2D states;
out uvec4 next_states;

uvec4 states_of(uvec4 nodes) {
  return uvec4(word_at(states, nodes.x), word_at(states, nodes.y), word_at(states, nodes.z), word_at(states, nodes.w));
}

// One of the first 32 colours. A node that must wait notes the latest neighbour that it waits for, and reads its
// list again only when that one has a colour.
uint picked(uint node, uint own_state) {
  uint start = word_at(starts, node), end = word_at(starts, node + 1u);
  uint awaited = word_at(indices, start + (own_state & WAIT_BITS));
  if (waits_for(node, own_state, awaited, word_at(states, awaited))) return own_state;

  uint taken = 0u;
  uint latest = 0u;
  for (uint texel = start / 4u; 4u * texel < end; ++texel) {
    uvec4 entries = entries_in(texel, start, end);
    uvec4 neighbours = neighbours_in(texel, entries);
    uvec4 theirs = states_of(neighbours);
    for (uint i = 0u; i < 4u; ++i) {
      uint state = channel_of(theirs, i);
      if (state < 32u) taken |= 1u << state;
      if (waits_for(node, own_state, channel_of(neighbours, i), state))
        latest = max(latest, waiting_at(channel_of(entries, i) - start, state));
    }
  }
  if (latest != 0u) return waiting_at(latest & WAIT_BITS, own_state);
  return taken == ~0u ? own_state : uint(findLSB(~taken));
}

void main() {
  next_states = fetch(states, OWN_INDEX);
  uvec4 order = next_states ^ UNCOLOURED;  // Puts the colours last.
  uint least = min(min(order.x, order.y), min(order.z, order.w));
  if (least >= UNCOLOURED) return;

  uint earliest = order.x == least ? 0u : order.y == least ? 1u : order.z == least ? 2u : 3u;
  uint own_state = least ^ UNCOLOURED;
  uint change = picked(4u * OWN_INDEX + earliest, own_state) - own_state;
  next_states += change * uvec4(equal(uvec4(0u, 1u, 2u, 3u), uvec4(earliest)));
}
