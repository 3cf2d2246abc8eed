#version 410 core
// The nearest target in the cells around a point, or else in a sample of all targets: no less than its true
// distance, and often equal to it.

#include "hausdorff/grid.glsl"
#include "hausdorff/sets.glsl"

// An empty cell holds a place beyond reach.
uniform sampler2D residents;
uniform uint target_count;
uniform uint sample_size;
out uint bits;

// How many cells to each side are tried.
const ivec3 AROUND = DIMENSIONS == 2 ? ivec3(3, 3, 0) : ivec3(2);

void main() {
  Point point = fetch_point(points, OWN_INDEX);
  Cell home = cell_of(point);
  float least = BEYOND_REACH;
  for (int z = -AROUND.z; z <= AROUND.z; ++z) {
    for (int y = -AROUND.y; y <= AROUND.y; ++y) {
      for (int x = -AROUND.x; x <= AROUND.x; ++x) {
        Cell cell = clamp(home + Cell(ivec3(x, y, z)), 0, side - 1);
        least = min(least, squared_length(point - Point(texelFetch(residents, texel_of_cell(cell), 0))));
      }
    }
  }
  // The sample is scrambled, since every nth point of a raster may be a single column.
  if (least == BEYOND_REACH) {
    for (uint i = 0u; i < sample_size; ++i) least = min(least, squared_to(point, i * 0x9e3779b1u % target_count));
  }
  bits = floatBitsToUint(least);
}
