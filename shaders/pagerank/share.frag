#version 410 core
// What a node sends along each edge. One with no edges dangles: its rank is spread over all nodes.

uniform sampler2D ranks;
uniform sampler2D parts_per_edge;
layout(location = 0) out float share;
layout(location = 1) out uint dangling;

void main() {
  float rank = texelFetch(ranks, ivec2(gl_FragCoord.xy), 0).x;
  float part = texelFetch(parts_per_edge, ivec2(gl_FragCoord.xy), 0).x;
  share = rank * part;
  dangling = floatBitsToUint(part == 0.0 ? rank : 0.0);
}
