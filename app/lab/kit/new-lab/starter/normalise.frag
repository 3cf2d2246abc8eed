#version 410 core

uniform sampler2D grid;
uniform int width;
out float result;

void main() {
  ivec2 own = ivec2(gl_FragCoord.xy);
  // TODO: divide this by the length of its row.
  result = texelFetch(grid, own, 0).r;
}
