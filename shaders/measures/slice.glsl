// A fragment takes one sample through one slice of the points. The target has ACROSS fragments in a row.

#include "common/point.glsl"

uniform sampler2D points;
uniform sampler2D places;
uniform sampler2D questions;
uniform uint sample_count;
uniform uint first_point;
uniform uint end_point;
out vec4 partial;

struct Task {
  Point place;
  vec4 question;
  uint first, end;
};

Task own_task() {
  uint fragment = uint(gl_FragCoord.y) * uint(ACROSS) + uint(gl_FragCoord.x);
  uint own = fragment % sample_count;
  uint first = first_point + fragment / sample_count * uint(SLICE);
  return Task(fetch_point(places, own), fetch(questions, own), first, min(first + uint(SLICE), end_point));
}
