#version 410 core
// The way back: an even cell is solved already, and an odd one follows from its neighbours.

#include "implicit_heat/equation.glsl"

uniform sampler2D of_even;
out float solution;

float y_at(int i) { return has_cell(i) ? texelFetch(of_even, texel_at(i / 2), 0).r : 0.0; }

void main() {
  int i = OWN_PLACE;
  vec3 here = equation_at(i);
  precise float y;
  if (!has_cell(1)) {
    y = here.x * exact_inverse(here.y);
  } else if (i % 2 == 0) {
    y = y_at(i);
  } else {
    vec3 weights = weights_of(equation_at(i - 1), here);
    y = (weights.x * here.x + weights.y * y_at(i - 1)) + weights.z * y_at(i + 1);
  }
  solution = y;
}
