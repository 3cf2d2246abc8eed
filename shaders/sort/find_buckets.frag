#version 410 core
// Each key's bucket, four to a texel. A splitter is the least place of the bucket behind it.

#include "sort/place.glsl"

uniform usampler2D places;
uniform usampler2D splitters;
uniform uint count;
out uvec4 buckets;

uint bucket_of(uint i) {
  uvec2 place = fetch(places, min(i, count - 1u)).xy;
  uint bucket = 0u;
  for (uint stride = uint(BUCKETS) / 2u; stride > 0u; stride /= 2u) {
    if (!precedes(place, fetch(splitters, bucket + stride - 1u).xy)) bucket += stride;
  }
  return bucket;
}

void main() {
  uint first = 4u * OWN_INDEX;
  buckets = uvec4(bucket_of(first), bucket_of(first + 1u), bucket_of(first + 2u), bucket_of(first + 3u));
}
