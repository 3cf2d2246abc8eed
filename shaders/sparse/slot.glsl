// The piece that this fragment reduces; see gl_backend/primitives/segmented_reduction.hpp.

#include "common/search.glsl"

uniform usampler2D starts;
uniform usampler2D row_of_slot;
uniform uint piece;  // In entries, a power of two.
uniform uint slots;

// The last row of the texture may reach past the slots. Those fragments repeat the last one.
uint own_slot() { return min(OWN_INDEX, slots - 1u); }
uint own_row() { return fetch(row_of_slot, own_slot()).x; }

// Whether the slot has a whole piece, and if so its first entry.
bool find_piece(uint row, out uint first) {
  uint covered = own_slot() * piece;
  first = covered - ((covered - word_at(starts, row)) & (piece - 1u));
  return first + piece <= word_at(starts, row + 1u);
}
