#version 410 core
// Each cell tries every site, and goes on from what earlier passes found.

#include "voronoi/scene.glsl"

// The sites of this pass. There may be too many for the loops of one.
uniform uint first_site;
uniform uint end_site;

uniform isampler2D labels_so_far;
uniform sampler2D squared_so_far;
layout(location = 0) out int label;
layout(location = 1) out float least;

void main() {
  ivec2 cell = ivec2(gl_FragCoord.xy);
  vec2 centre = centre_of(cell);
  label = texelFetch(labels_so_far, cell, 0).r;
  least = first_site == 0u ? BEYOND_REACH : texelFetch(squared_so_far, cell, 0).r;

  for (uint site = first_site; site < end_site; ++site) {
    float squared = squared_length(centre - site_at(site));
    if (squared < least) {
      least = squared;
      label = int(site);
    }
  }
}
