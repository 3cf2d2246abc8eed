#version 410 core
// The distance from each cell of a block to the site that it found.

#include "voronoi/block.glsl"

uniform isampler2DArray labels;
uniform float unscale;
layout(location = 0) out vec4 distances[4];

void main() {
  ivec2 block = ivec2(gl_FragCoord.xy);
  place_block(block);
  for (int row = 0; row < 4; ++row) {
    vec4 squared = squared_distances(row, texelFetch(labels, ivec3(block, row), 0));
    distances[row] = unscale * vec4(exact_root(squared.x), exact_root(squared.y), exact_root(squared.z), exact_root(squared.w));
  }
}
