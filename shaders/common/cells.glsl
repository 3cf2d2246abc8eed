// Lists with four planes of four channels, so that one fragment writes a cell of sixteen neighbouring words.

#include "common/fold.glsl"

const uint CELL = 16u;

uvec4 fetch(usampler2DArray cells, uint cell, int plane) { return texelFetch(cells, ivec3(texel_of(cell), plane), 0); }

uint word_at(usampler2DArray cells, uint index) {
  uvec4 texel = fetch(cells, index / CELL, int(index / 4u % 4u));
  uvec2 pair = (index & 2u) == 0u ? texel.xy : texel.zw;
  return (index & 1u) == 0u ? pair.x : pair.y;
}
