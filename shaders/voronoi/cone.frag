#version 410 core
// One site's distance function, drawn as a surface over the whole grid. The depth test keeps the lowest surface
// and, of equal ones, the first.

#include "voronoi/scene.glsl"

flat in int instance;
out int label;

void main() {
  gl_FragDepth = squared_length(centre_of(ivec2(gl_FragCoord.xy)) - site_at(uint(instance)));
  label = instance;
}
