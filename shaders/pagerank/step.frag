#version 410 core
// A node's next rank, and how far that is from its last.

#include "pagerank/next_rank.glsl"

uniform sampler2D received;
uniform sampler2D ranks;
layout(location = 0) out float rank;
layout(location = 1) out uint change;

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  rank = next_rank(texelFetch(received, texel, 0).x);
  precise float difference = rank - texelFetch(ranks, texel, 0).x;
  change = floatBitsToUint(abs(difference));
}
