#version 410 core
// The first ranks and shares of four nodes, and the part of a rank that goes along each of its node's edges.

#include "common/exact.glsl"
#include "sparse/four_rows.glsl"

uniform float even_rank;
layout(location = 0) out vec4 ranks;
layout(location = 1) out vec4 shares;
layout(location = 2) out vec4 parts_per_edge;

float part_for(uint degree) { return degree == 0u ? 0.0 : exact_mean(1.0lf, degree); }

void main() {
  uvec4 first, end;
  find_four_rows(OWN_INDEX, first, end);
  uvec4 degrees = end - first;
  parts_per_edge = vec4(part_for(degrees.x), part_for(degrees.y), part_for(degrees.z), part_for(degrees.w));
  ranks = even_rank * vec4(rows_exist(OWN_INDEX));
  shares = ranks * parts_per_edge;
}
