// A level of the pyramid is one folded list or, with ALONG_ROWS, a grid whose rows are scanned apart. What lies
// past the end needs no care, because a scan carries nothing backwards.

#include "common/search.glsl"
#include "scan/operation.glsl"

#define OWN_TEXEL (ALONG_ROWS == 1 ? uint(gl_FragCoord.x) : OWN_INDEX)

uvec4 texel_at(usampler2D level, int row, uint index) {
  return texelFetch(level, ALONG_ROWS == 1 ? ivec2(index, row) : texel_of(index), 0);
}

// The scanned level above says what lies before a texel's group of GROUP texels, and the rest is close by.
uvec4 scanned_texel(usampler2D values, usampler2D scanned_above, int row, uint index, bool exclusive) {
  uint group = index / uint(GROUP);
  uint before_group = identity();
  if (group > 0u) before_group = lift(channel_of(texel_at(scanned_above, row, (group - 1u) / 4u), group - 1u));

  uint so_far = identity();
  for (uint i = 0u; i < uint(GROUP - 1); ++i) {
    uint earlier = group * uint(GROUP) + i;
    if (earlier < index) so_far = combine(so_far, total_of(texel_at(values, row, earlier)));
  }

  uvec4 four = texel_at(values, row, index);
  for (int i = 0; i < 4; ++i) {
    uint with_value = combine(so_far, lift(four[i]));
    four[i] = lower(combine(before_group, exclusive ? so_far : with_value));
    so_far = with_value;
  }
  return four;
}
