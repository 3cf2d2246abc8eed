#version 410 core
// After the surfaces have picked a pivot and counted up to it, the pivot becomes one end of the bracket.

#include "envelope/bracket.glsl"

uniform sampler2D pivots;
uniform sampler2D counts;
uniform float rank;
uniform bool is_peeling;
out vec4 bracket;

void main() {
  bracket = own_bracket();
  float pivot = fetch(pivots, OWN_INDEX).r;
  if (pivot == BEYOND) return;
  if (fetch(counts, OWN_INDEX).r < rank) {
    bracket.x = pivot;
  } else {
    // Peeling comes from below, so the first layer to reach the rank settles the cell.
    bracket.yz = vec2(is_peeling ? pivot : bracket.y, pivot);
  }
}
