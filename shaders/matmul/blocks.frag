#version 410 core
// A block of the product 4 wide and 8 high, a row for each render target: 12 fetches for 128 multiply-adds.

#include "matmul/stretch.glsl"

uniform sampler2DArray a;
uniform sampler2DArray b;
layout(location = 0) out vec4 rows[8];

void main() {
  ivec2 block = own_block();
  vec4 sums[8];
  for (int row = 0; row < 8; ++row) sums[row] = vec4(0.0);

  for (int quad = stretch_begin(); quad < stretch_end(); ++quad) {
    ivec2 in_a = texel_of(ivec2(quad, block.y), blocks_of_a);
    ivec2 in_b = texel_of(ivec2(block.x, quad), blocks_of_b);
    vec4 of_b[4];
    for (int term = 0; term < 4; ++term) of_b[term] = texelFetch(b, ivec3(in_b, term), 0);
    for (int row = 0; row < 8; ++row) {
      vec4 of_a = texelFetch(a, ivec3(in_a, row), 0);
      sums[row] = sums[row] + of_a.x * of_b[0] + of_a.y * of_b[1] + of_a.z * of_b[2] + of_a.w * of_b[3];
    }
  }
  for (int row = 0; row < 8; ++row) rows[row] = sums[row];
}
