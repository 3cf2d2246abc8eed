#version 410 core
// A point looks on only while it could still be farther away than the probed one. Most never start.

#include "hausdorff/sets.glsl"

uniform usampler2D least_so_far;
uniform usampler2D probed;
uniform uint point_count;
out uint bits;

void main() {
  Point point = fetch_point(points, OWN_INDEX);
  float least = OWN_INDEX < point_count ? uintBitsToFloat(fetch(least_so_far, OWN_INDEX).r) : 0.0;
  // The key of a float that is not negative is its bits and the sign bit.
  float enough = uintBitsToFloat(fetch(probed, 0u).y & 0x7fffffffu);
  for (uint target = first_target; target < end_target && least > enough; target += 8u) {
    for (uint i = 0u; i < 8u; ++i) least = min(least, squared_to(point, min(target + i, end_target - 1u)));
  }
  bits = floatBitsToUint(least);
}
