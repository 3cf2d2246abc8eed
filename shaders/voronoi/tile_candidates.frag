#version 410 core
// Marks the sites that could be nearest to some cell of a tile. A fragment cannot append to a list, so each one
// writes a bit for each of 128 sites. A tile's masks lie side by side.

#include "voronoi/tile.glsl"

uniform sampler2D limits;
out uvec4 mask;

uint mark_32(Box box, float limit, uint first) {
  uint bits = 0u;
  for (uint site = first; site < min(first + 32u, site_count); ++site) {
    if (squared_to_nearest(box, site_at(site)) <= limit) bits |= 1u << (site - first);
  }
  return bits;
}

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  ivec2 tile = ivec2(texel.x / masks_per_tile, texel.y);
  Box box = box_of(tile);
  float limit = texelFetch(limits, tile, 0).r;
  uint first = 128u * uint(texel.x % masks_per_tile);
  mask = uvec4(mark_32(box, limit, first), mark_32(box, limit, first + 32u), mark_32(box, limit, first + 64u),
               mark_32(box, limit, first + 96u));
}
