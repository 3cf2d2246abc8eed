#version 410 core
// Each candidate draws a lot, and the least will be the pivot.

#include "select/two_sided.glsl"

uniform uint seed;
out uvec4 lots;

// common/algorithms/select/selection.hpp is the twin.
uint scramble(uint bits) {
  bits = (bits ^ bits >> 16) * 0x85ebca6bu;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
  return bits ^ bits >> 16;
}

// Halved, so that even the worst lot beats a value that is no candidate.
uint lot_of(uint position) { return is_within(position) ? scramble(position ^ seed) / 2u : 0xffffffffu; }

void main() {
  uint first = 4u * OWN_INDEX;
  lots = uvec4(lot_of(first), lot_of(first + 1u), lot_of(first + 2u), lot_of(first + 3u));
}
