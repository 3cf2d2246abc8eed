#version 410 core
// Four points meet eight centres at a time, so that three fetches feed 32 sums. Centre 0 begins afresh.

#include "kmeans/layout.glsl"

uniform usampler2D labels_so_far;
uniform usampler2D squared_so_far;
uniform uint first_centre;
uniform uint end_centre;
layout(location = 0) out uvec4 labels;
layout(location = 1) out uvec4 squared;

vec4 least;

vec4 four(usampler2D list, uint index) { return uintBitsToFloat(fetch(list, index / 4u)); }

vec4 plus_square(vec4 sums, vec4 xs, float centre) {
  precise vec4 next = sums + (xs - centre) * (xs - centre);
  return next;
}

mat4 plus_squares(mat4 sums, vec4 xs, vec4 cs) {
  return mat4(plus_square(sums[0], xs, cs.x), plus_square(sums[1], xs, cs.y), plus_square(sums[2], xs, cs.z),
              plus_square(sums[3], xs, cs.w));
}

void consider(vec4 sums, uint centre) {
  if (centre < first_centre || centre >= end_centre) return;
  for (int p = 0; p < 4; ++p) {
    bool is_nearer = centre == 0u || sums[p] < least[p];
    least[p] = is_nearer ? sums[p] : least[p];
    labels[p] = is_nearer ? centre : labels[p];
  }
}

void main() {
  uint slot = OWN_INDEX / (point_stride / 4u);
  uint point = OWN_INDEX % (point_stride / 4u) * 4u;
  labels = fetch(labels_so_far, OWN_INDEX);
  least = uintBitsToFloat(fetch(squared_so_far, OWN_INDEX));

  for (uint first = first_centre & ~7u; first < end_centre; first += 8u) {
    mat4 lower = mat4(0.0);
    mat4 upper = mat4(0.0);
    for (uint column = 0u; column < columns; ++column) {
      vec4 xs = four(points, point_at(point, column));
      lower = plus_squares(lower, xs, four(centres, centre_at(slot, first, column)));
      upper = plus_squares(upper, xs, four(centres, centre_at(slot, first + 4u, column)));
    }
    for (uint c = 0u; c < 4u; ++c) consider(lower[c], first + c);
    for (uint c = 0u; c < 4u; ++c) consider(upper[c], first + 4u + c);
  }
  for (uint p = 0u; p < 4u; ++p) labels[p] = point + p < point_count ? labels[p] : NO_LABEL;
  squared = floatBitsToUint(least);
}
