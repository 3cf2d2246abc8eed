#version 410 core
// One time step for one cell.

uniform sampler2D grid;
uniform float ax;
uniform float ay;
out float next;

// The temperature in column x of row y.
float temperature(int x, int y) {
  ivec2 size = textureSize(grid, 0);  // size.x columns and size.y rows.
  // TODO: x or y may lie one cell outside the grid.
  return texelFetch(grid, ivec2(x, y), 0).r;
}

void main() {
  int x = int(gl_FragCoord.x);
  int y = int(gl_FragCoord.y);
  // TODO: compute the new temperature, in `precise` variables.
  next = temperature(x, y);
}
