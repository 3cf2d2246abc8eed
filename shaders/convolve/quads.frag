#version 410 core
// Four outputs from a window of two texels, which slides to the left: one fetch serves sixteen products.

#include "convolve/filter.glsl"

out vec4 results;

const int LEFT = (RADIUS + 3) / 4;
const int RIGHT = RADIUS / 4 + 1;

vec4 quad_at(int quad) {
  if (uint(quad) < uint(count) / 4u) return fetch(values, uint(quad));
  int i = 4 * quad;
  return vec4(value_at(i), value_at(i + 1), value_at(i + 2), value_at(i + 3));
}

// A tap of 0 would not do in place of the test: it turns an infinity into NaN.
vec4 add_tap(vec4 sums, int j, vec4 window) {
  if (j < 0 || j > 2 * RADIUS) return sums;
  precise vec4 next = sums + tap(j) * window;
  return next;
}

void main() {
  int quad = int(OWN_INDEX);
  vec4 sums = vec4(0.0);
  vec4 high = quad_at(quad + RIGHT);
  for (int step = RIGHT - 1; step >= -LEFT; --step) {
    vec4 low = quad_at(quad + step);
    int j = RADIUS - 4 * step;
    sums = add_tap(sums, j - 3, vec4(low.w, high.xyz));
    sums = add_tap(sums, j - 2, vec4(low.zw, high.xy));
    sums = add_tap(sums, j - 1, vec4(low.yzw, high.x));
    sums = add_tap(sums, j, low);
    high = low;
  }
  results = sums;
}
