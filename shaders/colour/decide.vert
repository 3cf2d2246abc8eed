#version 410 core
// Joins a node's findings. If all 64 colours are taken it moves on to the next 64, even while it waits. Otherwise
// it picks the lowest free one, or notes a neighbour to wait for.

#include "colour/survey.glsl"
#include "common/scatter.glsl"

uniform usampler2D findings;
uniform ivec2 target_size;
flat out uvec3 decision;  // A state and a progress.

void main() {
  uint first = uint(gl_VertexID) * shares;
  uvec4 found = fetch(findings, first);
  decision = uvec3(0u);
  gl_Position = NOWHERE;
  if (found.z == NOT_SURVEYED) return;

  for (uint share = 1u; share < shares; ++share) {
    uvec4 more = fetch(findings, first + share);
    found = uvec4(found.xy | more.xy, found.z, max(found.w, more.w));
  }
  uint node = fetch(list, first_in_list + uint(gl_VertexID)).x;
  uvec2 unused = ~found.xy;
  decision = uvec3(uncoloured_state(node, degree_of(node)), found.zw);
  if (unused == uvec2(0u)) {
    decision.yz = uvec2(found.z + 64u, 0u);
  } else if (found.w == 0u) {
    decision.x = found.z + uint(unused.x != 0u ? findLSB(unused.x) : 32 + findLSB(unused.y));
  }
  gl_Position = position_of(texel_of(node), target_size);
}
