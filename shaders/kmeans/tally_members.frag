#version 410 core
// Each centre gathers only its own points of a lane, by walking the set bits of its masks.

#include "kmeans/tally.glsl"

uniform usampler2D masks;
uniform uint first_point;
uniform uint lane_length;
out uvec4 tally;

void main() {
  uint lane;
  Cell cell = cell_of_tally(OWN_INDEX, lane);
  float scale = fetch(fixed_scales, cell.column).x;
  tally = first_point == 0u ? uvec4(0u) : fetch(tallies, OWN_INDEX);

  uint masks_per_lane = lane_length / 128u;
  for (uint m = 0u; m < masks_per_lane; ++m) {
    uvec4 mask = fetch(masks, ((cell.slot * lanes + lane) * masks_per_lane + m) * k + cell.centre);
    for (uint i = 0u; i < 4u; ++i) {
      uint first = first_point + lane * lane_length + 128u * m + 32u * i;
      for (uint bits = mask[i]; bits != 0u; bits &= bits - 1u)
        tally = add_tallies(tally, tally_of(coordinate(first + uint(findLSB(bits)), cell.column) * scale));
    }
  }
}
