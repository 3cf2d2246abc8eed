#version 410 core
// Before this pass, sums[i] covers the `offset` values that end at i. After it, twice as many.
#include "list.glsl"

uniform isampler2D sums;
uniform int offset;
out int result;

void main() {
  int i = own_index();
  // TODO: take in the stretch before this one, if there is any.
  result = at(sums, i);
}
