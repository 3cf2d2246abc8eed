#version 410 core
// One point on each node of the frontier.

#include "common/fold.glsl"
#include "common/scatter.glsl"

uniform usampler2D frontier;
uniform ivec2 target_size;

void main() { gl_Position = position_of(texel_of(fetch(frontier, uint(gl_VertexID)).x), target_size); }
