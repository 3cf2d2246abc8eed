#version 410 core
// A signpost says which mask owns every SPACING-th output. An output's own search then covers only the few masks
// between two signposts.

#include "common/search.glsl"

uniform usampler2D kept_so_far;
uniform uint last_mask;
out uint signpost;

void main() {
  bool is_past_end = OWN_INDEX > word_at(kept_so_far, last_mask) / uint(SPACING);
  signpost = is_past_end ? last_mask : first_above(kept_so_far, OWN_INDEX * uint(SPACING), 0u, last_mask);
}
