#version 410 core
// One generation of one cell.

uniform isampler2D cells;
out int next;

void main() {
  ivec2 size = textureSize(cells, 0);
  ivec2 cell = ivec2(gl_FragCoord.xy);
  int alive = texelFetch(cells, cell, 0).r & 1;
  int neighbours = -alive;
  for (int i = 0; i < 9; ++i) neighbours += texelFetch(cells, (cell + size + ivec2(i % 3, i / 3) - 1) % size, 0).r & 1;
  next = int((neighbours | alive) == 3);
}
