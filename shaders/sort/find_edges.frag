#version 410 core
// A bucket starts with the first bin that has more than the earlier buckets' share of the keys below it.

#include "common/search.glsl"
#include "sort/key_bins.glsl"

uniform usampler2D keys_below;
uniform uint count;
out uvec2 splitter;

void main() {
  const uint buckets = uint(BUCKETS);
  uint bucket = OWN_INDEX + 1u;
  if (bucket >= buckets) discard;
  uint share = bucket * (count / buckets) + bucket * (count % buckets) / buckets;  // So as not to overflow.
  splitter = uvec2(first_key_of(first_above(keys_below, share, 0u, bin_of(highest_key()))), 0u);
}
