// Reads a node's list a texel at a time, so that four neighbours' states can be fetched at once.

#include "common/search.glsl"

uniform usampler2D indices;

// At either end of the list an entry comes twice, which changes nothing.
uvec4 entries_in(uint texel, uint start, uint end) { return clamp(4u * texel + uvec4(0u, 1u, 2u, 3u), start, end - 1u); }

uvec4 neighbours_in(uint texel, uvec4 entries) {
  uvec4 four = fetch(indices, texel);
  return uvec4(channel_of(four, entries.x), channel_of(four, entries.y), channel_of(four, entries.z),
               channel_of(four, entries.w));
}
