#version 410 core
// Sends every point to the target's only texel.

#include "tree/boxes.glsl"

uniform sampler2D points;
flat out vec4 point;

void main() {
  point = point_at(points, uint(gl_VertexID));
  gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
