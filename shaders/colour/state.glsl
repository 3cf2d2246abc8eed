// A node's state is one word: its colour, or else UNCOLOURED plus a summary of its key. So one read tells nearly
// all about a neighbour. A coloured one came earlier, and among the rest a lower summary comes first.

#include "colour/order.glsl"
#include "common/search.glsl"
#include "sparse/four_rows.glsl"

const uint UNCOLOURED = 0x80000000u;

uint degree_of(uint node) { return word_at(starts, node + 1u) - word_at(starts, node); }

// Small degrees tie often, and leave 23 bits for the random word. Large ones take those bits themselves.
uint uncoloured_state(uint node, uint degree) {
  const uint LOW_BITS = 0x7fffffu;
  uint random = key_of(node, degree).y;
  if (!by_degree) return UNCOLOURED + (random >> 1);
  if (degree < 255u) return UNCOLOURED + ((255u - degree) << 23) + (random >> 9);
  return UNCOLOURED + LOW_BITS - min(degree, LOW_BITS);
}

// Whether an uncoloured node must wait for this neighbour.
bool waits_for(uint node, uint own_state, uint neighbour, uint state) {
  if (state != own_state) return state >= UNCOLOURED && state < own_state;
  return comes_before(neighbour, key_of(neighbour, degree_of(neighbour)), node, key_of(node, degree_of(node)));
}
