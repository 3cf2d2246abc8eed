#version 410 core
// One level of the tree: n values in, and half as many out, rounded up.
#include "list.glsl"

uniform isampler2D values;
uniform int n;
out int result;

void main() {
  int left = 2 * own_index();
  result = at(values, left);
  if (left + 1 < n) result += at(values, left + 1);  // {{if op=sum}}
  if (left + 1 < n) result = {{op}}(result, at(values, left + 1));  // {{if op=min|max}}
}
