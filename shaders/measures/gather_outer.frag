#version 410 core
// Each place in the list of outer points searches the running counts for the mask that owns it.

#include "common/search.glsl"

uniform sampler2D points;
uniform usampler2D masks;
uniform usampler2D kept_so_far;
uniform uint first_point;
uniform uint kept_count;
uniform uint mask_count;
out vec4 kept;

void main() {
  uint rank = OWN_INDEX - first_point;
  if (OWN_INDEX < first_point || rank >= kept_count) discard;
  uint owner = first_above(kept_so_far, rank, 0u, mask_count - 1u);
  uint mask = word_at(masks, owner);
  uint others = min(word_at(kept_so_far, owner) - 1u - rank, 31u);
  for (uint i = 0u; i < others; ++i) mask &= mask - 1u;
  kept = fetch(points, first_point + uint(findLSB(mask)) * mask_count + owner);
}
