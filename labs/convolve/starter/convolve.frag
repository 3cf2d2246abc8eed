#version 410 core
// One weighted sum of neighbours.
#include "list.glsl"

const float taps[] = float[]({{taps}});
const int tap_count = taps.length();
const int radius = tap_count / 2;

uniform sampler2D values;
uniform int n;
out float result;

void main() {
  int i = own_index();
  // TODO: add up the neighbours of value i, each times its tap. Mind the ends of the list.
  result = at(values, i);
}
