#version 410 core
// A column's roof on each of its four diagonal sides: the greatest height of any witness in the columns that lie
// strictly beyond it that way. Any points make sound roofs, and more of them make higher ones.

#include "measures/columns.glsl"

out vec4 roofs;

// Below every point.
const float NO_ROOF = -1.0;

void main() {
  int index = int(OWN_INDEX);
  ivec2 own = ivec2(index % SIDE, index % COLUMNS / SIDE);
  int upright = min(index / (2 * COLUMNS), DIMENSIONS - 1);
  float up = index / COLUMNS % 2 == 0 ? 1.0 : -1.0;

  vec4 highest = vec4(NO_ROOF);
  for (uint i = 0u; i < uint(WITNESSES); ++i) {
    // Steps of the golden ratio, since every nth point of a raster may be a single column.
    uint chosen, unused;
    umulExtended(i * 0x9e3779b9u, point_count, chosen, unused);
    Point witness = fetch_point(points, first_point + chosen);
    ivec2 offset = column_of(witness, upright) - own;
    ivec4 beyond = ivec4(offset.x, -offset.x, offset.x, -offset.x);
    if (DIMENSIONS == 3) beyond = min(beyond, ivec4(offset.y, offset.y, -offset.y, -offset.y));
    highest = max(highest, mix(vec4(NO_ROOF), vec4(up * witness[upright]), greaterThan(beyond, ivec4(0))));
  }
  roofs = highest;
}
