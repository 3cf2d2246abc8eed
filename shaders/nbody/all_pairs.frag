#version 410 core
// Each body adds the pull of one batch of others to what earlier passes found.

#include "nbody/pairs.glsl"

// A float sum gathers an error with each term, so runs of this many are joined in double.
const int RUN = 256;

uniform sampler2D bodies;
uniform usampler2D totals;
uniform int first;
uniform int end;
layout(location = 0) out uvec4 next_total;
layout(location = 1) out vec2 field;

void main() {
  vec2 place = fetch(bodies, OWN_INDEX).xy;
  dvec2 total = first == 0 ? dvec2(0.0) : total_of(fetch(totals, OWN_INDEX));
  for (int start = first; start < end; start += RUN)
    total += dvec2(pull_of_bodies(bodies, start, min(start + RUN, end), place));
  next_total = bits_of(total);
  field = vec2(total);
}
