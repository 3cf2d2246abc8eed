#version 410 core
// Sends a claim along an edge. Blending keeps the lowest, as atomicMin does on CUDA.

#include "bfs/edge.glsl"
#include "common/scatter.glsl"

flat out uint claim_bits;

void main() {
  uint from, to;
  bool leads_on = find_edge(from, to);
  claim_bits = floatBitsToUint(claim_by(from));
  gl_Position = leads_on ? position_of(texel_of(to), textureSize(levels, 0)) : NOWHERE;
}
