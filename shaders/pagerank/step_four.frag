#version 410 core
// The next ranks of four nodes, and what each then sends along its edges. Ranks past the last node stay 0.

#include "pagerank/next_rank.glsl"
#include "pagerank/terms.glsl"
#include "sparse/row_total.glsl"

uniform sampler2D parts_per_edge;
layout(location = 0) out vec4 ranks;
layout(location = 1) out vec4 next_shares;

void main() {
  vec4 received = four_row_totals(OWN_INDEX);
  vec4 next = vec4(next_rank(received.x), next_rank(received.y), next_rank(received.z), next_rank(received.w));
  ranks = mix(vec4(0.0), next, rows_exist(OWN_INDEX));
  next_shares = ranks * fetch(parts_per_edge, OWN_INDEX);
}
