// A shader may not loop for long, so each instance of the draw takes one stretch of the terms, and blending adds
// the stretches up in order.

#include "common/matrix.glsl"

uniform ivec2 blocks_of_a;
uniform ivec2 blocks_of_b;
uniform int stretch;
flat in int instance;

ivec2 own_block() { return block_at(gl_FragCoord.xy, ivec2(blocks_of_b.x, blocks_of_a.y)); }
int stretch_begin() { return instance * stretch; }
int stretch_end() { return min(stretch_begin() + stretch, blocks_of_a.x); }
