#version 410 core
// Two levels of the way back: a run's solution, from that of its first cell and of the next run's. It writes a tile.

#include "implicit_heat/run.glsl"

// The joints' solution, in tiles. Where a line has only one joint, that joint's equation instead.
uniform sampler2DArray joints;
layout(location = 0) out vec4 tile[4];

vec4 y_of_joint(int lines, int run) {
  return 4 * run < line_length ? texelFetch(joints, ivec3(lines, run / 4, run % 4), 0) : vec4(0.0);
}

vec4 between(Odd cell, vec4 before, vec4 after) {
  precise vec4 y = (cell.t * cell.x + cell.a * before) + cell.b * after;
  return y;
}

void main() {
  ivec2 own = ivec2(SOURCE == ROWS ? gl_FragCoord.yx : gl_FragCoord.xy);
  ReducedRun run = reduce(load_run(own.x, own.y));
  precise vec4 first = y_of_joint(own.x, own.y);
  if (line_length <= 4) first *= exact_inverse(texelFetch(joints, ivec3(own.x, 0, 1), 0));
  vec4 next = y_of_joint(own.x, own.y + 1);

  vec4 middle = between(run.cell_2, first, next);
  mat4 y = mat4(first, between(run.cell_1, first, middle), middle, between(run.cell_3, middle, next));
  if (SOURCE == ROWS) y = transpose(y);
  for (int i = 0; i < 4; ++i) tile[i] = y[i];
}
