// A node's state is one word: its colour, or else UNCOLOURED plus a summary of its key. So one read tells nearly
// all about a neighbour. A coloured one came earlier, and among the rest a lower summary comes first.

#include "colour/order.glsl"
#include "common/search.glsl"
#include "sparse/four_rows.glsl"

const uint UNCOLOURED = 0x80000000u;
// These bits are no part of the summary. "colour/pick_earliest.frag" notes in them where in its list a node waits.
const uint WAIT_BITS = 127u;

uint waiting_at(uint place_in_list, uint state) { return (state & ~WAIT_BITS) + place_in_list; }

uint degree_of(uint node) { return word_at(starts, node + 1u) - word_at(starts, node); }

// Small degrees tie often, and leave 16 bits for the random word. Large ones take those bits themselves.
uint uncoloured_state(uint node, uint degree) {
  const uint LOW_BITS = 0xffffu;
  uint random = key_of(node, degree).y;
  uint summary = degree < 255u ? ((255u - degree) << 16) + (random >> 16) : LOW_BITS - min(degree, LOW_BITS);
  return UNCOLOURED + ((by_degree ? summary : random >> 8) << 7);
}

// Whether an uncoloured node must wait for this neighbour.
bool waits_for(uint node, uint own_state, uint neighbour, uint state) {
  if ((state ^ own_state) > WAIT_BITS) return state >= UNCOLOURED && state < own_state;
  return comes_before(neighbour, key_of(neighbour, degree_of(neighbour)), node, key_of(node, degree_of(node)));
}
