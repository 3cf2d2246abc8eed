// One axis is taken as upright, and the points' box is cut into columns along it, SIDE along each other axis.
// The list of roofs has COLUMNS texels for each upright axis as it is, and as many for it upside down.

#include "common/point.glsl"

uniform sampler2D points;
uniform uint first_point;
uniform uint point_count;
uniform vec3 corner;
uniform vec3 cells_per_unit;

const int COLUMNS = DIMENSIONS == 2 ? SIDE : SIDE * SIDE;

// In 2D, y is 0.
ivec2 column_of(Point point, int upright) {
  precise Point place = clamp((point - Point(corner)) * Point(cells_per_unit), 0.0, float(SIDE - 1));
#if DIMENSIONS == 2
  return ivec2(upright == 0 ? place.y : place.x, 0);
#else
  return ivec2(upright == 0 ? place.yz : upright == 1 ? place.xz : place.xy);
#endif
}
