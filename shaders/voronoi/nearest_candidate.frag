#version 410 core
// A block of 4 x 4 cells tries only the sites that are marked for its tile. A texel holds 4 cells of a row, and
// the rows of both results go to 8 render targets, so the masks are read once for 16 cells.

#include "voronoi/block.glsl"
#include "voronoi/tile.glsl"

uniform usampler2D masks;
uniform float unscale;
layout(location = 0) out ivec4 labels[4];
layout(location = 4) out vec4 distances[4];

ivec4 nearest[4];
vec4 least[4];

void try_site(uint site) {
  vec2 point = site_at(site);
  precise vec4 dx = block_xs - point.x;
  precise vec4 dy = block_ys - point.y;
  for (int row = 0; row < 4; ++row) {
    precise vec4 squared = dx * dx + dy[row] * dy[row];
    ivec4 nearer = ivec4(lessThan(squared, least[row]));
    nearest[row] += nearer * (int(site) - nearest[row]);
    least[row] = min(least[row], squared);
  }
}

// Lowest bit first, so that a tie goes to the first site.
void try_marked(uint bits, uint first) {
  for (; bits != 0u; bits &= bits - 1u) try_site(first + uint(findLSB(bits)));
}

vec4 roots(vec4 squared) {
  return unscale * vec4(exact_root(squared.x), exact_root(squared.y), exact_root(squared.z), exact_root(squared.w));
}

void main() {
  ivec2 block = ivec2(gl_FragCoord.xy);
  place_block(block);
  for (int row = 0; row < 4; ++row) {
    nearest[row] = ivec4(0);
    least[row] = vec4(BEYOND_REACH);
  }

  ivec2 tile = stored_tile_of(4 * block);
  for (int i = 0; i < masks_per_tile; ++i) {
    uvec4 mask = texelFetch(masks, ivec2(tile.x * masks_per_tile + i, tile.y), 0);
    if (mask == uvec4(0u)) continue;
    for (int word = 0; word < 4; ++word) try_marked(mask[word], uint(128 * i + 32 * word));
  }

  for (int row = 0; row < 4; ++row) {
    labels[row] = nearest[row];
    distances[row] = roots(least[row]);
  }
}
