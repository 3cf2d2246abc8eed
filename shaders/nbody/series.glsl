// Multipole series, after Greengard and Rokhlin (1987). A vec2 is a complex number, and a disc is a centre and a radius.
// Term k of a disc's series is the sum of m * ((source - centre) / radius)^k, and a texel holds two terms.

#include "common/fold.glsl"

// The radius of bodies that coincide: 2^-27.
const float LEAST_RADIUS = 1.0 / 134217728.0;

vec2 times(vec2 a, vec2 b) { return a.x * b + a.y * vec2(-b.y, b.x); }

vec4 two_terms(sampler2DArray series, int slot, int plane) {
  return texelFetch(series, ivec3(texel_of(uint(slot)), plane), 0);
}

// The field is the conjugate of the sum of m / (source - place). `d` leads from the place to the disc's centre.
vec2 pull_of_series(sampler2DArray series, int slot, float radius, vec2 d) {
  vec2 inverse_d = vec2(d.x, -d.y) / dot(d, d);
  vec2 ratio = -radius * inverse_d;
  vec2 sum = vec2(0.0);
  for (int plane = (TERMS - 1) / 2; plane >= 0; --plane) {
    vec4 terms = two_terms(series, slot, plane);
    if (2 * plane + 1 < TERMS) sum = times(sum, ratio) + terms.zw;
    sum = times(sum, ratio) + terms.xy;
  }
  return times(sum, inverse_d) * vec2(1.0, -1.0);
}
