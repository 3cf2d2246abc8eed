#version 410 core
// The nearest site to the centre of one cell.
#include "list.glsl"

uniform sampler2D sites;
uniform int n;
out int label;

vec2 site(int s) { return vec2(at(sites, 2 * s), at(sites, 2 * s + 1)); }

void main() {
  vec2 centre = gl_FragCoord.xy;  // Already (x + 0.5, y + 0.5).
  // TODO: find the site with the least squared distance.
  label = 0;
}
