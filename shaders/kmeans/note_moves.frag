#version 410 core
// Stamps the labels that changed with this step. An occlusion query counts the fragments that are left.

#include "common/fold.glsl"

uniform usampler2D labels;
uniform usampler2D labels_before;
uniform uint step_number;
uniform uint texels;
out uvec4 last_move;

void main() {
  if (OWN_INDEX >= texels || fetch(labels, OWN_INDEX) == fetch(labels_before, OWN_INDEX)) discard;
  last_move = uvec4(step_number);
}
