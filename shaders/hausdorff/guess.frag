#version 410 core
// The nearest target in the cells around a point: no less than its true distance, and often equal to it.

#include "hausdorff/grid.glsl"
#include "hausdorff/sets.glsl"

// An empty cell holds a place beyond reach.
uniform sampler2D residents;
uniform uint sample_stride;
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
  // Far from every target, a sample of them still tells which point is about the farthest.
  if (least == BEYOND_REACH) {
    for (uint target = 0u; target < end_target; target += sample_stride) least = min(least, squared_to(point, target));
  }
  bits = floatBitsToUint(least);
}
