#version 410 core
// One step of QuickSelect in one cell: the pivot becomes one end, and a value between the ends the pivot.

#include "envelope/bracket.glsl"

uniform usampler2D so_far;
uniform uint first_function;
uniform uint end_function;
uniform bool is_last_batch;
uniform uint rank;
layout(location = 0) out vec4 bracket;
// `below`, `above` and `count`, for the next batch.
layout(location = 1) out uvec4 tally;

void main() {
  bracket = own_bracket();
  tally = uvec4(0u);
  if (OWN_INDEX >= sample_count || is_settled(bracket)) return;
  vec2 place = fetch(places, OWN_INDEX).xy;
  float low = bracket.x, pivot = bracket.y, high = bracket.z;

  // The next pivot for either outcome of the count. With no value in between, it is the upper end.
  tally = first_function == 0u ? uvec4(floatBitsToUint(vec2(pivot, high)), 0u, 0u) : fetch(so_far, OWN_INDEX);
  float below = uintBitsToFloat(tally.x);
  float above = uintBitsToFloat(tally.y);
  uint count = tally.z;
  for (uint i = first_function; i < end_function; ++i) {
    float value = value_at(place, fetch(functions, i));
    if (low < value && value < pivot) below = value;
    if (pivot < value && value < high) above = value;
    if (value <= pivot) ++count;
  }

  tally.xyz = uvec3(floatBitsToUint(vec2(below, above)), count);
  if (is_last_batch) bracket.xyz = count >= rank ? vec3(low, below, pivot) : vec3(pivot, above, high);
}
