#version 410 core
// Sends each key, as a point, into its bucket: behind the keys of earlier chunks, and the earlier keys of its own.

#include "common/scatter.glsl"
#include "common/search.glsl"

uniform usampler2D places;
uniform usampler2D buckets;
uniform usampler2D scanned_table;
uniform uint chunks;
flat out uvec4 place_and_segment;

void main() {
  uint i = uint(gl_VertexID);
  uint bucket = word_at(buckets, i);
  uint chunk = i / uint(CHUNK);
  uvec4 earlier = uvec4(0u);
  for (uint first = chunk * uint(CHUNK); first < i; first += 4u) {
    uvec4 is_earlier = uvec4(lessThan(uvec4(0u, 1u, 2u, 3u), uvec4(i - first)));
    earlier += is_earlier & uvec4(equal(fetch(buckets, first / 4u), uvec4(bucket)));
  }
  uint target = word_at(scanned_table, bucket * chunks + chunk) + earlier.x + earlier.y + earlier.z + earlier.w;
  gl_Position = position_of(texel_of(target), textureSize(places, 0));
  place_and_segment = uvec4(fetch(places, i).xy, word_at(scanned_table, bucket * chunks),
                            word_at(scanned_table, (bucket + 1u) * chunks));
}
