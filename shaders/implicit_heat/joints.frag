#version 410 core
// Two levels of cyclic reduction: the equation of a run's first cell. It needs the run before too, which a fragment
// must reduce again, because it cannot ask its neighbour.

#include "implicit_heat/run.glsl"

layout(location = 0) out vec4 joint[3];

void main() {
  ivec2 own = ivec2(gl_FragCoord.xy);
  Run run = load_run(own.x, own.y);
  ReducedRun after = reduce(run);
  ReducedRun before = reduce(load_run(own.x, own.y - 1));

  vec4 x = run.x[0];
  vec4 e = run.e[0];
  take_in(x, e, before.cell_3, after.cell_1);
  take_in(x, e, before.cell_2, after.cell_2);
  joint[0] = x;
  joint[1] = e;
  joint[2] = after.cell_2.link;
}
