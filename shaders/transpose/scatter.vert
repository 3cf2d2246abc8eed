#version 410 core
// One point for each value of the source, placed where that value belongs.

#include "common/matrix.glsl"
#include "common/scatter.glsl"

uniform usampler2D grid;
uniform ivec2 blocks;
uniform ivec2 target_size;
flat out uint value;

void main() {
  ivec2 source = ivec2(gl_VertexID % blocks.x, gl_VertexID / blocks.x);
  value = texelFetch(grid, texel_of(source, blocks), 0).x;
  gl_Position = position_of(texel_of(source.yx, blocks.yx), target_size);
}
