#version 410 core
// A block of 4 x 4 cells tries only the sites that are marked for its tile. A texel holds 4 cells of a row, and
// the rows of both results go to 8 render targets, so the masks are read once for 16 cells.

#include "voronoi/scene.glsl"

uniform usampler2D masks;
uniform int masks_per_tile;
uniform isampler2DArray labels_so_far;
uniform sampler2DArray squared_so_far;
uniform bool is_last;
uniform float unscale;
layout(location = 0) out ivec4 labels[4];
layout(location = 4) out vec4 distances[4];

vec4 block_xs;
vec4 block_ys;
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
  for (int i = 0; i < 4; ++i) {
    vec2 centre = centre_of(4 * block + i);
    block_xs[i] = centre.x;
    block_ys[i] = centre.y;
    nearest[i] = first_site == 0u ? ivec4(0) : texelFetch(labels_so_far, ivec3(block, i), 0);
    least[i] = first_site == 0u ? vec4(BEYOND_REACH) : texelFetch(squared_so_far, ivec3(block, i), 0);
  }

  ivec2 tile = 4 * block / TILE;
  for (int i = 0; i < masks_per_tile; ++i) {
    uvec4 mask = texelFetch(masks, ivec2(tile.x * masks_per_tile + i, tile.y), 0);
    if (mask == uvec4(0u)) continue;
    for (int word = 0; word < 4; ++word) try_marked(mask[word], first_site + uint(128 * i + 32 * word));
  }

  for (int row = 0; row < 4; ++row) {
    labels[row] = nearest[row];
    distances[row] = is_last ? roots(least[row]) : least[row];
  }
}
