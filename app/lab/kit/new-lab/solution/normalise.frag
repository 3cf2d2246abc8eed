#version 410 core

uniform sampler2D grid;
uniform int width;
out float result;

void main() {
  ivec2 own = ivec2(gl_FragCoord.xy);
  float squares = 0.0;
  for (int x = 0; x < width; ++x) {
    float value = texelFetch(grid, ivec2(x, own.y), 0).r;
    squares += value * value;
  }
  result = texelFetch(grid, own, 0).r / sqrt(squares);
}
