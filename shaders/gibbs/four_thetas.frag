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

void main() {
  if (OWN_INDEX >= fragments) discard;
  uint quads = (rows + 3u) / 4u;
  uint slot = OWN_INDEX / quads;
  uint quad = OWN_INDEX % quads;
  vec4 shapes = fetch(counts, quad) + state_of(slot).x;
  vec4 rates = fetch(exposures, quad) + state_of(slot).y;

  dvec2 sum = dvec2(0.0lf);
  totals = adds_to_recent ? fetch(recent, OWN_INDEX) : vec4(0.0);
  for (uint i = 0u; i < 4u; ++i) {
    uint row = 4u * quad + i;
    vec2 theta = row < rows ? draw_gamma(shapes[i], rates[i], counter_of(row, slot)) : vec2(0.0);
    sum += dvec2(theta);
    totals[i] += theta.x;
  }
  sums = pack_pair(sum);
}
