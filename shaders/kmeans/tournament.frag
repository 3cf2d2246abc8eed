#version 410 core
// Four levels of reduce's tree over the points' weights. Each sum keeps one of its halves' points, in
// proportion to their weights, so the root holds the total and a point drawn by weight. An entry is that
// weight, that point, and the last step in which any of its points moved.

#include "common/philox.glsl"
#include "kmeans/layout.glsl"

uniform usampler2D squared;
uniform usampler2D last_moves;
uniform usampler2D entries;
uniform uint count;
uniform uint round_number;
uniform uint centre;
uniform uint first_restart;
uniform uvec2 seed;
out uvec4 merged;

uint slot;
vec4 fractions;

uvec4 entry(uint i) {
  if (i >= count) return uvec4(0u);
  if (round_number > 0u) return fetch(entries, slot * count + i);
  // For the first centre all points weigh the same.
  uint weight = centre == 0u ? floatBitsToUint(1.0) : word(squared, label_at(slot, i));
  return uvec4(weight, i, word(last_moves, label_at(slot, i)), 0u);
}

uvec4 merge(uvec4 left, uvec4 right, float fraction) {
  precise float total = uintBitsToFloat(left.x) + uintBitsToFloat(right.x);
  precise float drawn = fraction * total;
  return uvec4(floatBitsToUint(total), drawn < uintBitsToFloat(right.x) ? right.y : left.y, max(left.z, right.z), 0u);
}

uvec4 of_2(uint first) { return merge(entry(first), entry(first + 1u), fractions.x); }
uvec4 of_4(uint first) { return merge(of_2(first), of_2(first + 2u), fractions.y); }
uvec4 of_8(uint first) { return merge(of_4(first), of_4(first + 4u), fractions.z); }

void main() {
  uint sums = (count + 15u) / 16u;
  slot = OWN_INDEX / sums;
  fractions = fractions_of(philox(uvec4(round_number, centre, first_restart + slot, 0u), seed));
  uint first = OWN_INDEX % sums * 16u;
  merged = merge(of_8(first), of_8(first + 8u), fractions.w);
}
