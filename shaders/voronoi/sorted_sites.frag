#version 410 core
// Puts the sites in sorted order, each with its label as a third coordinate.

#include "common/cells.glsl"
#include "voronoi/label.glsl"

uniform usampler2DArray order;
uniform sampler2D sites;
uniform uint count;
out vec4 site;

void main() {
  uint label = word_at(order, min(OWN_INDEX, count - 1u));
  site = vec4(fetch(sites, label).xy, coordinate_of(int(label)), 0.0);
}
