#version 410 core
// Adds up each 32 rows of a table of counters. The table is a list of cells, row after row.

#include "common/cells.glsl"

uniform usampler2DArray table;
uniform uint rows;
uniform uint columns;
layout(location = 0) out uvec4 sums[4];

void main() {
  uint first = OWN_INDEX / columns * 32u;
  uvec4 so_far[4] = uvec4[](uvec4(0u), uvec4(0u), uvec4(0u), uvec4(0u));
  for (uint row = first; row < min(first + 32u, rows); ++row) {
    for (int plane = 0; plane < 4; ++plane) so_far[plane] += fetch(table, row * columns + OWN_INDEX % columns, plane);
  }
  sums = so_far;
}
