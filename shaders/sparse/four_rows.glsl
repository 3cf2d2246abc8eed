// For a fragment that takes four rows, because writing one texel of four values is the cheapest way.

#include "common/fold.glsl"

uniform usampler2D starts;
uniform uint rows;

bvec4 rows_exist(uint texel) { return lessThan(4u * texel + uvec4(0u, 1u, 2u, 3u), uvec4(rows)); }

// Where the rows 4 * texel to 4 * texel + 3 start and end. Those past the last row are empty.
void find_four_rows(uint texel, out uvec4 first, out uvec4 end) {
  uint last_texel = rows / 4u;
  first = fetch(starts, min(texel, last_texel));
  end = uvec4(first.yzw, fetch(starts, min(texel + 1u, last_texel)).x);
  if (texel >= last_texel) end = first + (end - first) * uvec4(rows_exist(texel));
}
