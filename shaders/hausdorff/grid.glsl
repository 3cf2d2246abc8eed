// A grid over the box of both sets, with `side` cells along each axis.

#include "common/point.glsl"

uniform vec3 corner;
uniform vec3 cells_per_unit;
uniform int side;
// The layers of a 3D grid lie side by side in a square texture.
uniform int layers_across;

#if DIMENSIONS == 2
#define Cell ivec2
ivec2 texel_of_cell(Cell cell) { return cell; }
#else
#define Cell ivec3
ivec2 texel_of_cell(Cell cell) { return cell.xy + side * ivec2(cell.z % layers_across, cell.z / layers_across); }
#endif

Cell cell_of(Point point) { return clamp(Cell((point - Point(corner)) * Point(cells_per_unit)), 0, side - 1); }
