#version 410 core
// Runs once for each value of the result.
#include "list.glsl"

uniform sampler2D a;
uniform sampler2D b;
out float result;

void main() {
  // TODO: find this fragment's index, read both lists there, and combine the two values.
  result = 0.0;
}
