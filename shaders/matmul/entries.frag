#version 410 core
// One entry of the product: two fetches for each multiply-add.

#include "matmul/stretch.glsl"

uniform sampler2D a;
uniform sampler2D b;
out float sum;

void main() {
  ivec2 entry = own_block();
  sum = 0.0;
  for (int term = stretch_begin(); term < stretch_end(); ++term) {
    sum += texelFetch(a, texel_of(ivec2(term, entry.y), blocks_of_a), 0).x *
           texelFetch(b, texel_of(ivec2(entry.x, term), blocks_of_b), 0).x;
  }
}
