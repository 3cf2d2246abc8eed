#version 410 core
// The host counts the fragments that survive this shader. What they write is never read.
#include "list.glsl"

uniform sampler2D values;
uniform int n;
uniform float pivot;
out float unused;

void main() {
  int i = own_index();
  if (i >= n || at(values, i) > pivot) discard;
  unused = 0.0;
}
