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

void main() {
  vec2 point = fetch(points, OWN_INDEX).xy;
  ivec2 home = cell_of(point);
  float least = BEYOND_REACH;
  for (int y = -3; y <= 3; ++y) {
    for (int x = -3; x <= 3; ++x) {
      vec2 target = texelFetch(residents, clamp(home + ivec2(x, y), 0, side - 1), 0).xy;
      least = min(least, squared_length(point - target));
    }
  }
  // The sample is scrambled, since every nth point of a raster may be a single column.
  if (least == BEYOND_REACH) {
    for (uint i = 0u; i < sample_size; ++i) least = min(least, squared_to(point, i * 0x9e3779b1u % target_count));
  }
  bits = floatBitsToUint(least);
}
