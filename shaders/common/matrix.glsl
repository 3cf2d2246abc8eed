// Where a block of a matrix lies; see gl_backend/primitives/matrix.hpp. `blocks` counts them across and down.

#include "common/fold.glsl"

#if FOLDED
ivec2 texel_of(ivec2 block, ivec2 blocks) { return texel_of(uint(block.y * blocks.x + block.x)); }

// The list's last row may reach past the matrix. Those fragments repeat its last block.
ivec2 block_at(vec2 pixel, ivec2 blocks) {
  int index = min(int(index_of(ivec2(pixel))), blocks.x * blocks.y - 1);
  return ivec2(index % blocks.x, index / blocks.x);
}
#else
ivec2 texel_of(ivec2 block, ivec2 blocks) { return block; }
ivec2 block_at(vec2 pixel, ivec2 blocks) { return ivec2(pixel); }
#endif
