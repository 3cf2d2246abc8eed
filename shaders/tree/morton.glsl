// Morton codes of points with DIMENSIONS coordinates.

#include "tree/boxes.glsl"

const int BITS_PER_AXIS = DIMENSIONS == 2 ? 16 : 10;

// The cells fill a cube whose side is the least power of two above the longest side of the box around all points.
double cells_per_unit(Box bounds) {
  dvec3 sides = dvec3(bounds.high.xyz) - dvec3(bounds.low.xyz);
  int exponent;
  frexp(max(max(sides.x, sides.y), DIMENSIONS == 2 ? 0.0lf : sides.z), exponent);
  return ldexp(1.0lf, BITS_PER_AXIS - exponent);
}

uint morton_code(vec4 point, Box bounds, double scale) {
  precise dvec3 in_cells = (dvec3(point.xyz) - dvec3(bounds.low.xyz)) * scale;
  // Each step moves the upper half of every run of bits away from the lower.
#if DIMENSIONS == 2
  uvec2 cell = uvec2(in_cells.xy);
  cell = (cell | cell << 8) & 0x00ff00ffu;
  cell = (cell | cell << 4) & 0x0f0f0f0fu;
  cell = (cell | cell << 2) & 0x33333333u;
  cell = (cell | cell << 1) & 0x55555555u;
  return cell.x | cell.y << 1;
#else
  uvec3 cell = uvec3(in_cells);
  cell = (cell | cell << 16) & 0x030000ffu;
  cell = (cell | cell << 8) & 0x0300f00fu;
  cell = (cell | cell << 4) & 0x030c30c3u;
  cell = (cell | cell << 2) & 0x09249249u;
  return cell.x | cell.y << 1 | cell.z << 2;
#endif
}
