#version 410 core
// The tuned engine. A fragment takes a group of GROUP samples through one slice of the functions, so that
// each fetch serves them all, and writes one render target for each.

#include "envelope/combine.glsl"

uniform sampler2D questions;
uniform uint groups;
uniform uint first_function;
uniform uint end_function;
uniform uint slice_size;
// A float tally takes at most this many functions.
uniform uint run_size;
layout(location = 0) out vec4 partials[GROUP];

void main() {
  uint fragment = uint(gl_FragCoord.y) * uint(ACROSS) + uint(gl_FragCoord.x);
  uint first = first_function + fragment / groups * slice_size;
  uint end = min(first + slice_size, end_function);

  Point place[GROUP];
  vec4 question[GROUP];
  dvec4 total[GROUP];
  bool is_open = COMBINE != BRACKET;
  bool is_in_one_row = COMBINE == EXTREMES && DIMENSIONS == 2;
  for (int i = 0; i < GROUP; ++i) {
    uint own = min(fragment % groups * uint(GROUP) + uint(i), sample_count - 1u);
    place[i] = fetch_point(places, own);
    question[i] = fetch(questions, own);
    total[i] = NOTHING;
    is_open = is_open || question[i].y != question[i].z;
    is_in_one_row = is_in_one_row && place[i].y == place[0].y;
  }

  for (uint run = first; run < end && is_open; run += run_size) {
    vec4 tally[GROUP];
    for (int i = 0; i < GROUP; ++i) tally[i] = NOTHING;
    uint end_of_run = min(run + run_size, end);
    if (is_in_one_row) {
      // The compiler sees the same y, and works out its term once for the whole group.
      for (uint next = run; next < end_of_run; ++next) {
        vec4 function = fetch(functions, next);
        for (int i = 0; i < GROUP; ++i) {
          Point in_row = place[i];
          in_row.y = place[0].y;
          take(tally[i], in_row, question[i], function);
        }
      }
    } else {
      for (uint next = run; next < end_of_run; ++next) {
        vec4 function = fetch(functions, next);
        for (int i = 0; i < GROUP; ++i) take(tally[i], place[i], question[i], function);
      }
    }
    for (int i = 0; i < GROUP; ++i) total[i] = merged(total[i], tally[i]);
  }
  for (int i = 0; i < GROUP; ++i) partials[i] = vec4(total[i]);
}
