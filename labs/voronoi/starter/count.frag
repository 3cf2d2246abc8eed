#version 410 core
// The host counts the fragments that survive this shader. What they write is never read.
#include "list.glsl"

uniform sampler2D values;
uniform int n;
uniform float pivot;
out float unused;

void main() {
  int i = own_index();
  // TODO: `discard` this fragment, unless it has a value and that is at most the pivot.
  unused = 0.0;
}
