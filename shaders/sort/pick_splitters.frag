#version 410 core
// Splitters at equal steps through the sorted sample.

#include "common/fold.glsl"

uniform usampler2D sorted_sample;
uniform uint picks;
out uvec2 splitter;

void main() {
  uint bucket = OWN_INDEX + 1u;
  if (bucket >= uint(BUCKETS)) discard;
  splitter = fetch(sorted_sample, bucket * picks / uint(BUCKETS)).xy;
}
