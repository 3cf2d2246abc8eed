#version 410 core
// A square of 4 x 4 values: four texels in, one from each plane, and four out to four render targets.

#include "common/matrix.glsl"

uniform usampler2DArray grid;
uniform ivec2 blocks;
layout(location = 0) out uvec4 turned[4];

void main() {
  ivec2 texel = texel_of(block_at(gl_FragCoord.xy, blocks.yx).yx, blocks);
  uvec4 rows[4];
  for (int i = 0; i < 4; ++i) rows[i] = texelFetch(grid, ivec3(texel, i), 0);
  for (int i = 0; i < 4; ++i) turned[i] = uvec4(rows[0][i], rows[1][i], rows[2][i], rows[3][i]);
}
