#version 410 core
// No cell of a tile is farther than this from its nearest site.

#include "voronoi/tile.glsl"

out float limit;

void main() {
  Box box = box_of(ivec2(gl_FragCoord.xy));
  limit = BEYOND_REACH;
  for (uint site = 0u; site < site_count; ++site) limit = min(limit, squared_to_farthest(box, site_at(site)));
}
