#version 410 core
// One weighted sum of neighbours.
#include "list.glsl"

const float taps[] = float[]({{taps}});
const int tap_count = taps.length();
const int radius = tap_count / 2;

uniform sampler2D values;
uniform int n;
out float result;

// Value i, which may lie outside the list.
float value_at(int i) {
  return i >= 0 && i < n ? at(values, i) : 0.0;  // {{if boundary=zero}}
  return at(values, clamp(i, 0, n - 1));  // {{if boundary=clamp}}
}

void main() {
  int i = own_index();
  precise float sum = 0.0;
  for (int j = 0; j < tap_count; ++j) sum += taps[j] * value_at(i + radius - j);
  result = sum;
}
