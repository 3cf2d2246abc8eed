#version 410 core
// Sends each point to a texel far from the last one's.

#include "common/scatter.glsl"

uniform int side;

void main() {
  int place = int(uint(gl_VertexID) * 2654435761u % uint(side * side));
  gl_Position = position_of(ivec2(place % side, place / side), ivec2(side));
}
