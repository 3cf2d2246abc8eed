#version 410 core
// One time step for one cell.

uniform sampler2D grid;
uniform float ax;
uniform float ay;
out float next;

// The temperature in column x of row y, which may lie one cell outside the grid.
float temperature(int x, int y) {
  ivec2 size = textureSize(grid, 0);
  return texelFetch(grid, clamp(ivec2(x, y), ivec2(0), size - 1), 0).r;
}

void main() {
  int x = int(gl_FragCoord.x);
  int y = int(gl_FragCoord.y);
  float here = temperature(x, y);
  precise float dx = (temperature(x + 1, y) + temperature(x - 1, y)) - 2.0 * here;
  precise float dy = (temperature(x, y + 1) + temperature(x, y - 1)) - 2.0 * here;
  precise float updated = (here + ax * dx) + ay * dy;
  next = updated;
}
