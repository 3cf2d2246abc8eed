#version 410 core
// From four rows of a group in a texel to four groups of a row, as the pyramid along the rows needs them.

#include "common/search.glsl"

uniform usampler2DArray by_band;
out uvec4 by_row;

void main() {
  ivec2 own = ivec2(gl_FragCoord.xy);
  for (int i = 0; i < 4; ++i) {
    uvec4 four_rows = texelFetch(by_band, ivec3(4 * own.x + i, own.y / BAND, own.y % BAND / 4), 0);
    by_row[i] = channel_of(four_rows, uint(own.y));
  }
}
