#version 410 core
// Lets an occlusion query count the cells that need another pass.

#include "envelope/bracket.glsl"

out vec4 unused;

void main() {
  if (OWN_INDEX >= sample_count || is_settled(own_bracket())) discard;
  unused = vec4(0.0);
}
