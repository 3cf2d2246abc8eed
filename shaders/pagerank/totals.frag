#version 410 core
// The first levels of both sums over all nodes: of the dangling ranks, and of the changes. Neither list is ever
// written out. Each value here stands for 16 nodes.

#include "common/fold.glsl"

uniform sampler2D ranks;
uniform sampler2D last_ranks;
uniform sampler2D parts_per_edge;
uniform uint rows;
layout(location = 0) out uvec4 dangling;
layout(location = 1) out uvec4 changes;

vec2 in_pairs(vec2 a, vec2 b, vec2 c, vec2 d) {
  precise vec2 sum = (a + b) + (c + d);
  return sum;
}

vec2 of_4(uint texel) {
  uint within = min(texel, (rows - 1u) / 4u);
  vec4 rank = fetch(ranks, within);
  vec4 kept = mix(vec4(0.0), rank, equal(fetch(parts_per_edge, within), vec4(0.0)));
  precise vec4 change = abs(rank - fetch(last_ranks, within));
  vec2 sum = in_pairs(vec2(kept.x, change.x), vec2(kept.y, change.y), vec2(kept.z, change.z), vec2(kept.w, change.w));
  return texel == within ? sum : vec2(0.0);
}

vec2 of_16(uint texel) { return in_pairs(of_4(texel), of_4(texel + 1u), of_4(texel + 2u), of_4(texel + 3u)); }

void main() {
  uint first = 16u * OWN_INDEX;
  vec2 a = of_16(first), b = of_16(first + 4u), c = of_16(first + 8u), d = of_16(first + 12u);
  dangling = floatBitsToUint(vec4(a.x, b.x, c.x, d.x));
  changes = floatBitsToUint(vec4(a.y, b.y, c.y, d.y));
}
