// The two-sided test. A place is a value's key and then its position, so no two values tie.

#include "common/fold.glsl"
#include "common/value.glsl"

uniform usampler2D values;
uniform uint count;
uniform uvec2 first_place;
uniform uvec2 last_place;

bool in_order(uvec2 a, uvec2 b) { return a.x < b.x || (a.x == b.x && a.y <= b.y); }

bool is_within(uint position) {
  uvec2 place = uvec2(ordered_key(fetch(values, position).x), position);
  return position < count && in_order(first_place, place) && in_order(place, last_place);
}
