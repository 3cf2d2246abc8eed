#version 410 core
// Runs once for each value of the result.
#include "list.glsl"

uniform sampler2D a;
uniform sampler2D b;
out float result;

void main() {
  int i = own_index();
  result = at(a, i) + at(b, i);  // {{if op=add}}
  result = at(a, i) * at(b, i);  // {{if op=multiply}}
  precise float unfused = {{scale}} * at(a, i) + at(b, i);  // {{if op=saxpy}}
  result = unfused;  // {{if op=saxpy}}
}
