#version 410 core
// STEPS steps, up to four, of a block 4 cells wide and 8 high. Fragments cannot share their work, so each one
// also steps a window around its block, which shrinks by a cell with every step. In return the grid is written
// once for all the steps. A texel holds 4 cells of a row, and the 8 rows go to 8 render targets.

#pragma optionNV(unroll all)

#include "heat/diffuse.glsl"

uniform sampler2DArray field;
uniform ivec2 size;
uniform int margin;
layout(location = 0) out vec4 block[8];

const int ROWS = 8 + 2 * STEPS;

// The block's part of a row, and the texels on both sides of it.
struct Row {
  vec4 left, middle, right;
};

// Row y of the blocks around a texel, counted from the top of its own. The outermost texels are not drawn, so
// all of these exist. Constant offsets and planes spare the arithmetic on addresses.
Row load(ivec2 texel, int y) {
  ivec3 middle = ivec3(texel.x, texel.y + (y >> 3), y & 7);
  return Row(texelFetchOffset(field, middle, 0, ivec2(-1, 0)), texelFetch(field, middle, 0),
             texelFetchOffset(field, middle, 0, ivec2(1, 0)));
}

// Four cells from `cell` on, between the values `west` and `east`.
vec4 step_texel(ivec2 cell, float west, vec4 here, float east, vec4 north, vec4 south) {
  vec4 next = diffuse(here, vec4(west, here.xyz), vec4(here.yzw, east), north, south);
#if BOUNDARY == FIXED
  ivec4 x = cell.x + ivec4(0, 1, 2, 3);
  next = mix(mix(next, here, equal(x, ivec4(0))), here, equal(x, ivec4(size.x - 1)));
  next = mix(next, here, bvec4(cell.y == 0 || cell.y == size.y - 1));
#endif
  return next;
}

// The compiler drops the cells that the block does not depend on.
Row step_row(ivec2 cell, Row north, Row here, Row south) {
  return Row(step_texel(cell - ivec2(4, 0), 0.0, here.left, here.middle.x, north.left, south.left),
             step_texel(cell, here.left.w, here.middle, here.right.x, north.middle, south.middle),
             step_texel(cell + ivec2(4, 0), here.middle.w, here.right, 0.0, north.right, south.right));
}

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  ivec2 corner = ivec2(4, 8) * texel - margin;

  Row window[ROWS];
  for (int y = 0; y < ROWS; ++y) window[y] = load(texel, y - STEPS);

  // Each step moves the window up by a row, so that a row overwrites one that is no longer needed.
  for (int step = 1; step <= STEPS; ++step) {
    for (int y = 0; y < ROWS - 2; ++y) {
      if (y < ROWS - 2 * step)
        window[y] = step_row(corner + ivec2(0, y + step - STEPS), window[y], window[y + 1], window[y + 2]);
    }
  }
  for (int y = 0; y < 8; ++y) block[y] = window[y].middle;
}
