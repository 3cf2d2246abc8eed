#version 410 core
// A round for four nodes, unless they are hubs: each picks one of the first 32 colours, if it need not wait.

#include "colour/state.glsl"

uniform usampler2D indices;
uniform usampler2D states;
out uvec4 next_states;

// The next state of an uncoloured node. Neighbours in the same fragment count with their newest states.
uint picked(uint node, uint own_state, uint start, uint end) {
  uint taken = 0u;
  for (uint entry = start; entry < end; ++entry) {
    uint neighbour = word_at(indices, entry);
    uvec4 four = neighbour / 4u == node / 4u ? next_states : fetch(states, neighbour / 4u);
    uint state = channel_of(four, neighbour);
    if (waits_for(node, own_state, neighbour, state)) return own_state;
    if (state < 32u) taken |= 1u << state;
  }
  return taken == ~0u ? own_state : uint(findLSB(~taken));
}

void main() {
  next_states = fetch(states, OWN_INDEX);
  uvec4 bits = uvec4(1u, 2u, 4u, 8u);
  uvec4 flags = bits * uvec4(greaterThanEqual(next_states, uvec4(UNCOLOURED)));
  uint left = flags.x | flags.y | flags.z | flags.w;
  if (left == 0u) return;

  uvec4 first, end;
  find_four_rows(OWN_INDEX, first, end);
  // Going only over the uncoloured nodes keeps neighbouring fragments busy at the same time.
  for (; left != 0u; left &= left - 1u) {
    uint i = uint(findLSB(left));
    uint start = channel_of(first, i), stop = channel_of(end, i);
    if (stop - start >= uint(HUB_DEGREE)) continue;
    uint own_state = channel_of(next_states, i);
    uint change = picked(4u * OWN_INDEX + i, own_state, start, stop) - own_state;
    next_states += change * uvec4(equal(bits, uvec4(1u << i)));
  }
}
