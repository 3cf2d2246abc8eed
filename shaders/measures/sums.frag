#version 410 core
// A weighted sum of distances, its gradient, and the most that it can bend within a radius.

#include "measures/slice.glsl"

// As in common/geometry/evaluation.hpp.
const uint FLOAT_RUN = 16u;
const float LEAST_SQUARED = 1e-30;

vec4 terms_of(Point offset, vec4 question) {
  float squared = squared_length(offset);
  float weight = squared <= question.x ? -1.0 : squared <= question.y ? question.z : 1.0;
  float inverse_distance = inversesqrt(max(squared, LEAST_SQUARED));
  float radius = question.w;
  float bend = min(2.0 * radius, 0.5 * radius * radius * inverse_distance);
#if DIMENSIONS == 2
  return vec4(weight * inverse_distance * vec3(squared, offset), max(-weight, 0.0) * bend);
#else
  // The bend has no float of its own. `precise` keeps it from being added apart, which would round more often.
  precise float lowered = weight * inverse_distance * squared + min(weight, 0.0) * bend;
  return vec4(lowered, weight * inverse_distance * offset);
#endif
}

void main() {
  Task task = own_task();
  // Short runs are added as floats, and the runs as doubles, which keeps the rounding error small.
  dvec4 total = dvec4(0.0);
  for (uint run = task.first; run < task.end; run += FLOAT_RUN) {
    vec4 sum = vec4(0.0);
    uint end = min(run + FLOAT_RUN, task.end);
    for (uint i = run; i < end; ++i) sum += terms_of(task.place - fetch_point(points, i), task.question);
    total += sum;
  }
  partial = vec4(total);
}
