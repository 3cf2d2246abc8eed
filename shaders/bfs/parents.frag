#version 410 core
// A claim that was kept names the parent. The source and the unreached nodes keep what they started with.

#include "bfs/claim.glsl"

uniform sampler2D claims;
out int parent;

void main() {
  float claim = texelFetch(claims, ivec2(gl_FragCoord.xy), 0).x;
  if (claim == NO_CLAIM) discard;
  parent = int(claimant(claim));
}
