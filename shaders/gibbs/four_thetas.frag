#version 410 core
// Writes are what fragment shaders are shortest of. So a fragment draws four thetas, writes only their sums, and
// keeps their totals in floats, which fold_totals.frag empties into doubles before they can lose digits.

#include "gibbs/sweep.glsl"

uniform sampler2D counts;
uniform sampler2D exposures;
uniform sampler2D recent;
uniform bool adds_to_recent;
uniform uint fragments;
layout(location = 0) out uvec4 sums;
layout(location = 1) out vec4 totals;

vec2 draw_row(uint row, uint slot, float shape, float rate) {
  return row < rows ? draw_gamma(shape, rate, counter_of(row, slot)) : vec2(0.0);
}

void main() {
  if (OWN_INDEX >= fragments) discard;
  uint quads = (rows + 3u) / 4u;
  uint slot = OWN_INDEX / quads;
  uint quad = OWN_INDEX % quads;
  vec4 shapes = fetch(counts, quad) + state_of(slot).x;
  vec4 rates = fetch(exposures, quad) + state_of(slot).y;

  vec2 a = draw_row(4u * quad, slot, shapes.x, rates.x);
  vec2 b = draw_row(4u * quad + 1u, slot, shapes.y, rates.y);
  vec2 c = draw_row(4u * quad + 2u, slot, shapes.z, rates.z);
  vec2 d = draw_row(4u * quad + 3u, slot, shapes.w, rates.w);
  totals = vec4(a.x, b.x, c.x, d.x) + (adds_to_recent ? fetch(recent, OWN_INDEX) : vec4(0.0));
  sums = pack_pair(dvec2((a + b) + (c + d)));
}
