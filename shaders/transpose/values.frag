#version 410 core
// One value. A texture is laid out in small squares, so reading down a column costs no more than along a row.

#include "common/matrix.glsl"

uniform usampler2D grid;
uniform ivec2 blocks;
out uint value;

void main() { value = texelFetch(grid, texel_of(block_at(gl_FragCoord.xy, blocks.yx).yx, blocks), 0).x; }
