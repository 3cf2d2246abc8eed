#version 410 core
// A fragment for each theta, which also adds it to its running total.

#include "gibbs/sweep.glsl"

uniform sampler2D counts;
uniform sampler2D exposures;
uniform usampler2D totals;
uniform bool is_kept;
uniform uint fragments;
layout(location = 0) out uvec4 theta_and_log;
layout(location = 1) out uvec2 total;

void main() {
  if (OWN_INDEX >= fragments) discard;
  uint slot = OWN_INDEX / rows;
  uint row = OWN_INDEX % rows;
  vec4 state = state_of(slot);
  dvec2 theta = draw_gamma(fetch(counts, row).x + state.x, fetch(exposures, row).x + state.y, counter_of(row, slot));
  theta_and_log = pack_pair(theta);
  total = unpackDouble2x32(packDouble2x32(fetch(totals, OWN_INDEX).xy) + (is_kept ? theta.x : 0.0lf));
}
