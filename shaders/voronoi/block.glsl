// A fragment's block of 4 x 4 cells.

#include "voronoi/scene.glsl"

vec4 block_xs;
vec4 block_ys;

void place_block(ivec2 block) {
  for (int i = 0; i < 4; ++i) {
    vec2 centre = centre_of(4 * block + i);
    block_xs[i] = centre.x;
    block_ys[i] = centre.y;
  }
}

// From each cell of a row to the site of its label.
vec4 squared_distances(int row, ivec4 row_labels) {
  vec4 squared;
  for (int i = 0; i < 4; ++i) squared[i] = squared_length(vec2(block_xs[i], block_ys[row]) - site_at(uint(row_labels[i])));
  return squared;
}
