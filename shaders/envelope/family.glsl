// The functions, and the places at which they are sampled. common/geometry/evaluation.hpp names the families.

#include "common/point.glsl"

#define DISTANCE 0

// Above every value.
const float BEYOND = 3.402823466e38;

uniform sampler2D functions;
uniform sampler2D places;
uniform uint sample_count;

// A texture of two channels reads as c = 0, which makes each point its dual plane.
float value_at(Point place, vec4 function) {
#if FAMILY == DISTANCE
  return squared_length(place - Point(function));
#elif DIMENSIONS == 3
  return dot(place, function.xyz);
#else
  precise float height = (function.x * place.x + function.y * place.y) + function.z;
  return height;
#endif
}
