#version 410 core
// The Morton codes of sixteen neighbouring sites, as the merge sort takes them. They affect only speed.

#define DIMENSIONS 2
#include "common/cells.glsl"
#include "tree/morton.glsl"
#include "voronoi/scene.glsl"

uniform uint count;
layout(location = 0) out uvec4 codes[4];

// From 0 to 65,535. Half of these steps are even, and cover the grid. The others grow as floats do, so that a
// far-away site does not press all the rest into one step.
float step_of(float coordinate, float grid_reach) {
  float reaches = abs(coordinate) / grid_reach;
  int outwards = reaches < 1.0 ? int(16384.0 * reaches) : 16384 + ((floatBitsToInt(reaches) - floatBitsToInt(1.0)) >> 14);
  return float(coordinate < 0.0 ? 32767 - outwards : 32768 + outwards);
}

void main() {
  // The grid lies around the origin, and every site within 2^32 times the least reach.
  vec2 corner = centre_of(size - 1);
  float grid_reach = max(max(corner.x, corner.y), 1e-10);
  for (int i = 0; i < 16; ++i) {
    vec2 site = site_at(min(CELL * OWN_INDEX + uint(i), count - 1u));
    vec4 steps = vec4(step_of(site.x, grid_reach), step_of(site.y, grid_reach), 0.0, 0.0);
    codes[i / 4][i % 4] = morton_code(steps, Box(vec4(0.0), vec4(0.0)), 1.0lf);
  }
}
