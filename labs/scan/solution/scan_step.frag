#version 410 core
// Before this pass, sums[i] covers the `offset` values that end at i. After it, twice as many.
#include "list.glsl"

uniform isampler2D sums;
uniform int offset;
out int result;

void main() {
  int i = own_index();
  result = at(sums, i);
  if (i >= offset) result += at(sums, i - offset);
}
