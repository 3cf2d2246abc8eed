#version 410 core

uniform isampler2D grid;
out int result;

void main() {
  result = texelFetch(grid, ivec2(gl_FragCoord.yx), 0).r;
}
