#version 410 core
// Copies the grid from one margin to another, and fills the new margin with what lies beyond the edges: the far
// side, or a mirror image. A grid and its mirror image stay alike through any number of steps, which is just
// what an insulated edge means. So block_steps.frag needs no edge cases until the margin has gone stale.

#include "heat/diffuse.glsl"

uniform sampler2DArray field;
uniform ivec2 size;
uniform int from_margin;
uniform int to_margin;
layout(location = 0) out vec4 block[8];

int fold(int index, int side) {
  if (index >= 0 && index < side) return index;
#if BOUNDARY == PERIODIC
  return (index + side * to_margin) % side;
#else
  int distance = index < 0 ? -1 - index : index;
  return distance / side % 2 == 0 ? distance % side : side - 1 - distance % side;
#endif
}

vec4 texel_at(int x, int y) { return texelFetch(field, ivec3(x >> 2, y >> 3, y & 7), 0); }
float cell_at(int x, int y) { return texel_at(x, y)[x & 3]; }

void main() {
  ivec2 corner = ivec2(4, 8) * ivec2(gl_FragCoord.xy) - to_margin;
  ivec4 x = from_margin + ivec4(fold(corner.x, size.x), fold(corner.x + 1, size.x), fold(corner.x + 2, size.x),
                                fold(corner.x + 3, size.x));
  bool is_one_texel = corner.x >= 0 && corner.x + 3 < size.x;
  for (int row = 0; row < 8; ++row) {
    int y = from_margin + fold(corner.y + row, size.y);
    block[row] = is_one_texel ? texel_at(x[0], y) : vec4(cell_at(x[0], y), cell_at(x[1], y), cell_at(x[2], y), cell_at(x[3], y));
  }
}
