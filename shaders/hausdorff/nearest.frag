#version 410 core
// Each point tries every target, and goes on from what earlier passes found.

#include "hausdorff/sets.glsl"

uniform usampler2D least_so_far;
out uint bits;

void main() {
  Point point = fetch_point(points, OWN_INDEX);
  float least = first_target == 0u ? BEYOND_REACH : uintBitsToFloat(fetch(least_so_far, OWN_INDEX).r);
  for (uint target = first_target; target < end_target; ++target) least = min(least, squared_to(point, target));
  bits = floatBitsToUint(least);
}
