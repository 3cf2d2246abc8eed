// A run: four neighbouring cells of a line, of which two levels of cyclic reduction leave the first. Each vec4 holds
// one cell of four neighbouring lines. A fragment's x counts those groups of lines, and its y the runs.
//
// SOURCE says where the equations come from. The grid's ROWS and COLUMNS are in tiles of 4 x 4 cells, a row to a
// plane. The JOINTS, the first cells of an earlier pass's runs, have their x, e and link in three planes.

#include "common/exact.glsl"

#define ROWS 0
#define COLUMNS 1
#define JOINTS 2

uniform sampler2DArray cells;
uniform int line_length;

struct Run {
  mat4 x;
  mat4 e;
  mat4 links;
};

#if SOURCE == JOINTS
mat4 plane_of_run(int lines, int run, int plane, float outside) {
  mat4 values;
  for (int i = 0; i < 4; ++i) {
    int cell = 4 * run + i;
    values[i] = cell >= 0 && cell < line_length ? texelFetch(cells, ivec3(lines, cell, plane), 0) : vec4(outside);
  }
  return values;
}

Run load_run(int lines, int run) {
  return Run(plane_of_run(lines, run, 0, 0.0), plane_of_run(lines, run, 1, 1.0), plane_of_run(lines, run, 2, 0.0));
}
#else
uniform sampler2DArray conductivity;
uniform float rate;

// Zeros lie past both ends of a line.
mat4 tile_of(sampler2DArray grid, int lines, int run) {
  ivec2 place = ivec2(lines, clamp(run, 0, (line_length - 1) / 4));
  mat4 tile;
  for (int i = 0; i < 4; ++i) tile[i] = texelFetch(grid, ivec3(SOURCE == ROWS ? place.yx : place, i), 0);
  if (SOURCE == ROWS) tile = transpose(tile);
  for (int i = 0; i < 4; ++i) tile[i] = run >= 0 && 4 * run + i < line_length ? tile[i] : vec4(0.0);
  return tile;
}

Run load_run(int lines, int run) {
  mat4 c = tile_of(conductivity, lines, run);
  vec4 beyond = tile_of(conductivity, lines, run + 1)[0];
  precise mat4 links = rate * mat4(min(c[0], c[1]), min(c[1], c[2]), min(c[2], c[3]), min(c[3], beyond));
  return Run(tile_of(cells, lines, run), mat4(vec4(1.0), vec4(1.0), vec4(1.0), vec4(1.0)), links);
}
#endif

vec4 exact_inverse(vec4 x) { return vec4(exact_inverse(x.x), exact_inverse(x.y), exact_inverse(x.z), exact_inverse(x.w)); }

// A cell that is taken out: y = t x + a y_before + b y_after. It leaves `link` between its neighbours.
struct Odd {
  vec4 x, e, t, a, b, link;
};

Odd take_out(vec4 x, vec4 e, vec4 l, vec4 r) {
  precise vec4 diagonal = (e + l) + r;
  vec4 t = exact_inverse(diagonal);
  precise vec4 a = l * t;
  precise vec4 b = r * t;
  precise vec4 link = a * r;
  return Odd(x, e, t, a, b, link);
}

void take_in(inout vec4 x, inout vec4 e, Odd before, Odd after) {
  precise vec4 new_x = (x + before.b * before.x) + after.a * after.x;
  precise vec4 new_e = (e + before.b * before.e) + after.a * after.e;
  x = new_x;
  e = new_e;
}

// The first level takes out cells 1 and 3, and the second level cell 2.
struct ReducedRun {
  Odd cell_1, cell_2, cell_3;
};

ReducedRun reduce(Run run) {
  Odd cell_1 = take_out(run.x[1], run.e[1], run.links[0], run.links[1]);
  Odd cell_3 = take_out(run.x[3], run.e[3], run.links[2], run.links[3]);
  take_in(run.x[2], run.e[2], cell_1, cell_3);
  return ReducedRun(cell_1, take_out(run.x[2], run.e[2], cell_1.link, cell_3.link), cell_3);
}
