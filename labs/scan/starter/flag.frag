#version 410 core
// 1 for a value that is kept, and else 0.
#include "list.glsl"

uniform isampler2D values;
uniform int threshold;
out int flag;

void main() {
  int value = at(values, own_index());
  // TODO: apply the test.
  flag = 0;
}
