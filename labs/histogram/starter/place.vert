#version 410 core
// Runs once for each value, and places a point on the target: one row of `bins` texels.
#include "list.glsl"

const int bins = 64;
const int bin_width = 4;

uniform isampler2D values;

void main() {
  int value = at(values, gl_VertexID);
  // TODO: choose x. The target reaches from -1 to 1, and a point beyond it is clipped away.
  float x = -2.0;
  gl_Position = vec4(x, 0.0, 0.0, 1.0);
}
