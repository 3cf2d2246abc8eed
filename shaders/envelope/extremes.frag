#version 410 core
// The least and the greatest value in one cell.

#include "envelope/family.glsl"

uniform sampler2D so_far;
uniform uint first_function;
uniform uint end_function;
out vec4 extremes;

void main() {
  vec2 place = fetch(places, OWN_INDEX).xy;
  vec2 earlier = first_function == 0u ? vec2(BEYOND, -BEYOND) : fetch(so_far, OWN_INDEX).xy;
  float least = earlier.x;
  float greatest = earlier.y;
  for (uint i = first_function; i < end_function; ++i) {
    float value = value_at(place, fetch(functions, i));
    least = min(least, value);
    greatest = max(greatest, value);
  }
  extremes = vec4(least, greatest, 0.0, 0.0);
}
