#version 410 core
// A place is a code and then the point's row. No two tie, so any sort of places is stable.

#include "tree/morton.glsl"

uniform sampler2D points;
uniform sampler2DArray bounds;
out uvec2 place;

void main() {
  Box all_points = box_at(bounds, 0u);
  all_points.high = -all_points.high;
  place = uvec2(morton_code(point_at(points, OWN_INDEX), all_points, cells_per_unit(all_points)), OWN_INDEX);
}
