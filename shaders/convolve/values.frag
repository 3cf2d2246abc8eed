#version 410 core
// One output: a fetch for each tap.

#include "convolve/filter.glsl"

out float result;

void main() {
  int i = int(OWN_INDEX);
  precise float sum = 0.0;
  for (int j = 0; j <= 2 * RADIUS; ++j) sum += tap(j) * value_at(i + RADIUS - j);
  result = sum;
}
