#version 410 core
// One bit for each point that may be on the hull, and each mask's count. Bit b of mask m stands for the point
// b * mask_count + m, so that neighbouring fragments fetch neighbouring points.

#include "measures/columns.glsl"

uniform sampler2D roofs;
uniform uint mask_count;
layout(location = 0) out uvec4 masks;
layout(location = 1) out uvec4 counts;

bool is_covered(Point point) {
  for (int upright = 0; upright < DIMENSIONS; ++upright) {
    ivec2 column = column_of(point, upright);
    int index = 2 * COLUMNS * upright + SIDE * column.y + column.x;
    if (all(greaterThanEqual(fetch(roofs, uint(index)), vec4(point[upright]))) &&
        all(greaterThanEqual(fetch(roofs, uint(index + COLUMNS)), vec4(-point[upright]))))
      return true;
  }
  return false;
}

uint mask_at(uint index) {
  uint mask = 0u;
  for (uint bit = 0u; bit < 32u; ++bit) {
    uint point = bit * mask_count + index;
    if (point < point_count && !is_covered(fetch_point(points, first_point + point))) mask |= 1u << bit;
  }
  return mask;
}

void main() {
  uvec4 own = uvec4(0u);
  for (int i = 0; i < 4 && 4u * OWN_INDEX < mask_count; ++i) own[i] = mask_at(4u * OWN_INDEX + uint(i));
  masks = own;
  counts = uvec4(bitCount(own));
}
