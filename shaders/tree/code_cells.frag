#version 410 core
// The codes of sixteen neighbouring points, as the merge sort takes them.

#include "common/cells.glsl"
#include "tree/morton.glsl"
#include "tree/pyramid.glsl"

layout(location = 0) out uvec4 codes[4];

void main() {
  Box all_points = box_in_level(top_level, 0u);
  double scale = cells_per_unit(all_points);
  for (int i = 0; i < 16; ++i)
    codes[i / 4][i % 4] = morton_code(point_at(points, min(CELL * OWN_INDEX + uint(i), count - 1u)), all_points, scale);
}
