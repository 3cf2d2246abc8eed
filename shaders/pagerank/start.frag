#version 410 core
// Every node starts with the same rank. The part of it that goes along each of its edges is worked out once.

#include "common/exact.glsl"
#include "common/fold.glsl"

uniform usampler2D out_starts;
uniform uint nodes;
uniform float even_rank;
layout(location = 0) out float rank;
layout(location = 1) out float part_per_edge;

void main() {
  uint node = min(OWN_INDEX, nodes - 1u);
  uint degree = fetch(out_starts, node + 1u).x - fetch(out_starts, node).x;
  rank = even_rank;
  part_per_edge = degree == 0u ? 0.0 : exact_mean(1.0lf, degree);
}
