#version 410 core
// Several levels of the tree at once: each fragment combines 8 or 16 texels, and in the first pass each of those
// holds four values. Writes are what fragment shaders are shortest of, and this leaves hardly any.

#include "common/fold.glsl"
#include "reduce/operation.glsl"

#if PLANES == 8
// A fragment's texels lie behind each other, so that neighbouring fragments read neighbouring texels.
uniform usampler2DArray source;
uvec4 words_at(uint index) { return texelFetch(source, ivec3(gl_FragCoord.xy, index % 8u), 0); }
#else
uniform usampler2D source;
uvec4 words_at(uint index) { return fetch(source, index); }
#endif
out uvec2 partial;

uvec2 of_texel(uint index) {
  uvec4 words = words_at(index);
  if (FIRST == 0) return leaf(words.xy, index);
  uint first = 4u * index;
  return combine(combine(leaf(words.xx, first), leaf(words.yy, first + 1u)),
                 combine(leaf(words.zz, first + 2u), leaf(words.ww, first + 3u)));
}

uvec2 of_2(uint first) { return combine(of_texel(first), of_texel(first + 1u)); }
uvec2 of_4(uint first) { return combine(of_2(first), of_2(first + 2u)); }
uvec2 of_8(uint first) { return combine(of_4(first), of_4(first + 4u)); }
uvec2 of_16(uint first) { return combine(of_8(first), of_8(first + 8u)); }

void main() { partial = PLANES == 8 ? of_8(8u * OWN_INDEX) : of_16(16u * OWN_INDEX); }
