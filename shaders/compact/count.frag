#version 410 core
// Picks the count out of the running counts, so that the host need not download them all.

#include "common/fold.glsl"

uniform usampler2D kept_so_far;
uniform uint texel;
uniform int channel;
out uint count;

void main() { count = fetch(kept_so_far, texel)[channel]; }
