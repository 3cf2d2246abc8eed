// A mask is two words, the low one first. Missing weights count as 0, which only adds higher masks that tie with
// lower ones.

#include "common/fold.glsl"

uniform int weights[40];
uniform int count;

bool is_set(uvec2 mask, int i) { return ((i < 32 ? mask.x : mask.y) >> (i & 31) & 1u) == 1u; }

// The first part's sum less the second's, of the weights from `first` on.
int balance_of(uvec2 mask, int first) {
  int balance = 0;
  for (int i = first; i < count; ++i) balance += is_set(mask, i) ? weights[i] : -weights[i];
  return balance;
}

// A fragment tries a range of 2^range_bits masks, and a pass the ranges from `first_range` on.
uniform int range_bits;
uniform uint first_range;

uvec2 mask_in(uint fragment, uint offset) {
  uint range = first_range + fragment;
  return uvec2(range << range_bits | offset, range >> (32 - range_bits));
}
