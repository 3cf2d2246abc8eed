#version 410 core
// Each fragment fetches four outputs. It searches the running counts for the mask that owns the first, and the
// others are mostly the next bits of that mask.

#include "common/search.glsl"

uniform usampler2D values;
uniform usampler2D masks;
uniform usampler2D kept_so_far;
uniform usampler2D signposts;
uniform uint last_mask;
uniform uint masks_per_list;
out uvec4 moved;

// Clears all but the highest `count` of the set bits, by a binary search for where those start.
uint highest_bits(uint mask, uint count) {
  int start = 0;
  for (int step = 16; step > 0; step /= 2) {
    if (uint(bitCount(mask >> (start + step))) >= count) start += step;
  }
  return mask >> start << start;
}

void main() {
  uint total = word_at(kept_so_far, last_mask);
  if (total == 0u || OWN_INDEX > (total - 1u) / 4u) discard;
  uint first = 4u * OWN_INDEX;
  uint owner = fetch(signposts, first / uint(SPACING)).x;
  uint farthest = fetch(signposts, first / uint(SPACING) + 1u).x;

  owner = first_above(kept_so_far, first, owner, farthest);
  uint mask = highest_bits(word_at(masks, owner), word_at(kept_so_far, owner) - first);
  for (int i = 0; i < 4; ++i) {
    if (mask == 0u) mask = word_at(masks, ++owner);
    if (mask == 0u) {
      owner = first_above(kept_so_far, first + uint(i), min(owner, farthest), farthest);
      mask = word_at(masks, owner);
    }
    uint in_list = owner < masks_per_list ? owner : owner - masks_per_list;
    moved[i] = word_at(values, 32u * in_list + uint(findLSB(mask)));
    mask &= mask - 1u;
  }
}
