#version 410 core
// One step of QuickSelect in one cell, among the functions that are marked for its tile. envelope/bracket.glsl says
// what a bracket is.

#include "envelope/marked.glsl"

uniform sampler2D limits;
uniform sampler2D brackets;
uniform sampler2D next_pivots_so_far;
uniform bool is_start;
uniform bool is_last_batch;
layout(location = 0) out vec4 bracket_and_count;
layout(location = 1) out vec2 next_pivots;

vec2 place;
vec3 bracket;
float count;
// The next pivot for either outcome of the count. With no value in between, it is the upper end.
vec2 next;

void try_function(vec4 function) {
  float value = value_at(place, function);
  next.x = bracket.x < value && value < bracket.y ? value : next.x;
  next.y = bracket.y < value && value < bracket.z ? value : next.y;
  count += float(value <= bracket.y);
}

void main() {
  ivec2 cell = ivec2(gl_FragCoord.xy);
  vec4 earlier = is_start ? vec4(-BEYOND, -BEYOND, BEYOND, 0.0) : texelFetch(brackets, cell, 0);
  place = centre_of(cell);
  bracket = earlier.xyz;
  count = first_function == 0u ? 0.0 : earlier.w;
  next = first_function == 0u ? bracket.yz : texelFetch(next_pivots_so_far, cell, 0).xy;

  if (bracket.y != bracket.z) {
    try_marked(cell / TILE);
    bool is_high_enough = count >= texelFetch(limits, cell / TILE, 0).z;
    if (is_last_batch) bracket = is_high_enough ? vec3(bracket.x, next.x, bracket.y) : vec3(bracket.y, next.y, bracket.z);
  }
  bracket_and_count = vec4(bracket, count);
  next_pivots = next;
}
