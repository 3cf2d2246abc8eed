#version 410 core
// The nearest site to the centre of one cell.
#include "list.glsl"

uniform sampler2D sites;
uniform int n;
out int label;

vec2 site(int s) { return vec2(at(sites, 2 * s), at(sites, 2 * s + 1)); }

void main() {
  vec2 centre = gl_FragCoord.xy;  // Already (x + 0.5, y + 0.5).
  float least = 0.0;
  for (int s = 0; s < n; ++s) {
    vec2 apart = centre - site(s);
    float squared = dot(apart, apart);
    if (s == 0 || squared < least) {
      least = squared;
      label = s;
    }
  }
}
