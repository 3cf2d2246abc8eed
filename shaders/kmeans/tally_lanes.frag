#version 410 core
// A fragment cannot add to a centre of its choice, so each centre gathers: it looks at every label of a lane.

#include "kmeans/tally.glsl"

uniform usampler2D labels;
uniform uint first_point;
uniform uint lane_length;
out uvec4 tally;

void main() {
  uint lane;
  Cell cell = cell_of_tally(OWN_INDEX, lane);
  float scale = fetch(fixed_scales, cell.column).x;
  tally = first_point == 0u ? uvec4(0u) : fetch(tallies, OWN_INDEX);

  uint first = first_point + lane * lane_length;
  for (uint point = first; point < min(first + lane_length, point_count); ++point) {
    if (word(labels, label_at(cell.slot, point)) == cell.centre)
      tally = add_tallies(tally, tally_of(coordinate(point, cell.column) * scale));
  }
}
