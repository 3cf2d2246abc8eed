#version 410 core
// One tally for each slot, centre and column, from those of its lanes.

#include "kmeans/tally.glsl"

out uvec4 total;

void main() {
  Cell cell = cell_of_total(OWN_INDEX);
  total = uvec4(0u);
  for (uint lane = 0u; lane < lanes; ++lane) total = add_tallies(total, fetch(tallies, tally_at(cell, lane)));
}
