#version 410 core
// One level of the tree: n values in, and half as many out, rounded up.
#include "list.glsl"

uniform isampler2D values;
uniform int n;
out int result;

void main() {
  int i = own_index();
  // TODO: combine the two values under this node. When n is odd, the last node has only one.
  result = 0;
}
