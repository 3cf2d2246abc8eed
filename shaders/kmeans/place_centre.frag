#version 410 core
// Replaces one centre of each slot with the point that was drawn for it.

#include "kmeans/layout.glsl"

uniform usampler2D roots;
uniform uint centre;
out uvec4 placed;

void main() {
  placed = fetch(centres, OWN_INDEX);
  for (uint i = 0u; i < WIDTH; ++i) {
    Cell cell = cell_of(OWN_INDEX * WIDTH + i);
    if (cell.centre == centre) placed[i] = word(points, point_at(fetch(roots, cell.slot).y, cell.column));
  }
}
