// The sites, and the centres of the cells.

#include "common/distance.glsl"
#include "common/fold.glsl"

uniform sampler2D sites;
uniform sampler2D xs;
uniform sampler2D ys;
uniform ivec2 size;

vec2 site_at(uint site) { return fetch(sites, site).xy; }

vec2 centre_of(ivec2 cell) {
  cell = min(cell, size - 1);
  return vec2(fetch(xs, uint(cell.x)).r, fetch(ys, uint(cell.y)).r);
}
