// A Point has DIMENSIONS coordinates, 2 unless the program says 3. A texel holds one.

#include "common/distance.glsl"
#include "common/fold.glsl"

#ifndef DIMENSIONS
#define DIMENSIONS 2
#endif

#if DIMENSIONS == 2
#define Point vec2
#else
#define Point vec3

float squared_length(vec3 offset) {
  precise float sum = (offset.x * offset.x + offset.y * offset.y) + offset.z * offset.z;
  return sum;
}
#endif

Point fetch_point(sampler2D list, uint index) { return Point(fetch(list, index)); }
