#version 410 core
// An occlusion query counts the fragments that survive.

#include "select/two_sided.glsl"

out uint unused;

void main() {
  if (!is_within(OWN_INDEX)) discard;
  unused = 0u;
}
