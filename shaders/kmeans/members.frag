#version 410 core
// For each slot and centre, a bit for each point: does it belong? All columns then share this one look.

#include "kmeans/layout.glsl"

uniform usampler2D labels;
uniform uint first_point;
uniform uint masks_per_centre;
out uvec4 mask;

uint members_among_32(uint slot, uint centre, uint first) {
  uint bits = 0u;
  for (uint i = 0u; i < 32u; i += 4u) {
    uvec4 same = uvec4(equal(fetch(labels, label_at(slot, first + i) / 4u), uvec4(centre)));
    if (first + i < point_count) bits |= (same.x | same.y << 1 | same.z << 2 | same.w << 3) << i;
  }
  return bits;
}

void main() {
  // Neighbouring fragments read the same labels.
  uint centre = OWN_INDEX % k;
  uint slot = OWN_INDEX / k / masks_per_centre;
  uint first = first_point + OWN_INDEX / k % masks_per_centre * 128u;
  for (uint i = 0u; i < 4u; ++i) mask[i] = members_among_32(slot, centre, first + 32u * i);
}
