#version 410 core
// A level in four cells: the least value that has `rank` values up to it. That is n^2 comparisons in one pass.

#include "envelope/sides.glsl"

uniform sampler2D xs;
uniform sampler2D ys;
uniform uint width;
uniform uint function_count;
uniform float rank;
out uvec4 bits;

vec2 centres[4];

vec4 values_of(uint number) {
  vec4 function = fetch(functions, number);
  return vec4(value_at(centres[0], function), value_at(centres[1], function), value_at(centres[2], function),
              value_at(centres[3], function));
}

void main() {
  for (uint i = 0u; i < 4u; ++i) {
    uint cell = min(4u * OWN_INDEX + i, sample_count - 1u);
    centres[i] = vec2(fetch(xs, cell % width).r, fetch(ys, cell / width).r);
  }

  vec4 level = vec4(BEYOND);
  for (uint i = 0u; i < function_count; ++i) {
    vec4 values = values_of(i);
    vec4 counts = vec4(0.0);
    for (uint other = 0u; other < function_count; ++other) counts += vec4(lessThanEqual(values_of(other), values));
    level = mix(level, min(level, values), greaterThanEqual(counts, vec4(rank)));
  }
  bits = floatBitsToUint(vec4(shown(level.x), shown(level.y), shown(level.z), shown(level.w)));
}
