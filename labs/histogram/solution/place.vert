#version 410 core
// Runs once for each value, and places a point on the target: one row of `bins` texels.
#include "list.glsl"

const int bins = 64;
const int bin_width = 4;

uniform isampler2D values;

void main() {
  int value = at(values, gl_VertexID);
  float centre = float(value / bin_width) + 0.5;
  // The target reaches from -1 to 1, and a point beyond it is clipped away.
  bool is_counted = value >= 0 && value < bins * bin_width;
  gl_Position = vec4(is_counted ? 2.0 * centre / float(bins) - 1.0 : -2.0, 0.0, 0.0, 1.0);
}
