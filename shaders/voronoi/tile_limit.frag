#version 410 core
// No cell of a tile is farther than this from its nearest site.

#include "voronoi/tile.glsl"

uniform sampler2D limits_so_far;
out float limit;

void main() {
  ivec2 tile = ivec2(gl_FragCoord.xy);
  Box box = box_of(tile);
  limit = first_site == 0u ? BEYOND_REACH : texelFetch(limits_so_far, tile, 0).r;
  for (uint site = first_site; site < end_site; ++site) limit = min(limit, farthest(box, site_at(site)));
}
