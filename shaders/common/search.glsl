// Single words of a list that has four in each texel, and a search of running counts. A fragment cannot send
// an item to its place, so it asks which item belongs in its own.

#include "common/fold.glsl"

uint channel_of(uvec4 texel, uint index) {
  uvec2 pair = (index & 2u) == 0u ? texel.xy : texel.zw;
  return (index & 1u) == 0u ? pair.x : pair.y;
}

uint word_at(usampler2D list, uint index) { return channel_of(fetch(list, index / 4u), index); }

// The first index from `low` to `high` whose word exceeds `rank`, or else `high`. In an inclusive scan of counts,
// that is the owner of item number `rank`. It takes up to 30 turns.
uint first_above(usampler2D rising, uint rank, uint low, uint high) {
  uint left = low / 4u;
  uint right = high / 4u;
  while (left < right) {
    uint middle = (left + right) / 2u;
    if (fetch(rising, middle).w > rank) {
      right = middle;
    } else {
      left = middle + 1u;
    }
  }
  uvec4 texel = fetch(rising, left);
  uint channel = texel.x > rank ? 0u : texel.y > rank ? 1u : texel.z > rank ? 2u : 3u;
  return clamp(4u * left + channel, low, high);
}
