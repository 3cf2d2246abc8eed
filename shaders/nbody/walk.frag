#version 410 core
// Each body walks the tree from left to right, for up to STEPS nodes a pass. It needs no stack: the subtree that starts
// at position i, after a finished one, is the node i if that starts there, and otherwise the single body.

#include "nbody/bands.glsl"
#include "nbody/nodes.glsl"
#include "nbody/pairs.glsl"
#include "nbody/series.glsl"

uniform sampler2D sorted;
uniform sampler2D discs;
uniform sampler2DArray series;
uniform usampler2D totals;
uniform isampler2D cursors;
uniform bool is_first_pass;
layout(location = 0) out uvec4 next_total;
layout(location = 1) out ivec2 next_cursor;  // The first body whose pull is still missing, and the node to try.

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  int own = position_at(texel);
  vec2 place = fetch(sorted, uint(min(own, count - 1))).xy;
  dvec2 total = is_first_pass ? dvec2(0.0) : total_of(texelFetch(totals, texel, 0));
  ivec2 cursor = is_first_pass ? ivec2(own < count ? 0 : count, 0) : texelFetch(cursors, texel, 0).xy;
  int next = cursor.x;
  int index = cursor.y;

  for (int turn = 0; turn < STEPS && next < count; ++turn) {
    index = max(min(index, count - 2), 0);
    Node node = node_at(index);
    vec3 disc = fetch(discs, uint(index)).xyz;
    precise vec2 d = disc.xy - place;
    bool starts_here = node.first == next;
    bool is_small = node.last - node.first < MOST_PAIRS;
    int end = node.last + 1;

    vec2 pull = vec2(0.0);
    if (starts_here && d == vec2(0.0) && disc.z == LEAST_RADIUS) {
      // All its bodies coincide with this one.
    } else if (starts_here && slot_of(node) != NO_SLOT && 4.0 * disc.z * disc.z <= dot(d, d)) {
      pull = pull_of_series(series, slot_of(node), disc.z, d);
    } else if (starts_here && !is_small && node.split > node.first) {
      index = node.split;
      continue;
    } else {
      if (!starts_here || !is_small) end = next + 1;
      pull = pull_of_bodies(sorted, next, end, place);
    }
    total += dvec2(pull);
    next = index = end;
  }
  next_total = bits_of(total);
  next_cursor = ivec2(next, index);
}
