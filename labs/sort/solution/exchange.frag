#version 410 core
// One stage of the network, for one place.
#include "list.glsl"

uniform isampler2D keys;
uniform int n;
uniform int run;     // The length of the runs that are being sorted: 2, 4, 8...
uniform int stride;  // From run / 2 down to 1.
out int result;

void main() {
  int i = own_index();
  int partner = stride == run / 2 ? i ^ (run - 1) : i ^ stride;
  result = at(keys, i);
  if (partner >= n) return;
  int other = at(keys, partner);
  result = i < partner ? min(result, other) : max(result, other);
}
