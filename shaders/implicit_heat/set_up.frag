#version 410 core
// A cell's equation: its x, its e, and its link to the next cell, if it has one.

uniform sampler2D grid;
uniform sampler2D conductivity;
uniform ivec2 along;
uniform float rate;
out vec4 equation;

void main() {
  ivec2 own = ivec2(gl_FragCoord.xy);
  bool has_next = all(lessThan(own + along, textureSize(grid, 0)));
  float next = has_next ? texelFetch(conductivity, own + along, 0).r : 0.0;
  equation = vec4(texelFetch(grid, own, 0).r, 1.0, rate * min(texelFetch(conductivity, own, 0).r, next), 0.0);
}
