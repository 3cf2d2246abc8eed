#version 410 core
// One level of cyclic reduction: an even cell takes in the odd ones beside it.

#include "implicit_heat/equation.glsl"

out vec4 even;

void main() {
  int i = 2 * OWN_PLACE;
  vec3 before = equation_at(i - 1);
  vec3 here = equation_at(i);
  vec3 after = equation_at(i + 1);
  float b = weights_of(equation_at(i - 2), before).z;
  float a = weights_of(here, after).y;
  precise vec4 result = vec4((here.xy + b * before.xy) + a * after.xy, a * after.z, 0.0);
  even = result;
}
