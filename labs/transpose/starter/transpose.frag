#version 410 core
// The target has as many rows as the grid has columns.

uniform sampler2D grid;
out float result;

void main() {
  ivec2 own = ivec2(gl_FragCoord.xy);
  // TODO: fetch the value that belongs here.
  result = 0.0;
}
