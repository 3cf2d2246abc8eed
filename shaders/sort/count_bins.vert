#version 410 core
// Sends a point for each key to the counter of its bin.

#include "common/fold.glsl"
#include "common/scatter.glsl"
#include "sort/key_bins.glsl"

uniform usampler2D places;
uniform ivec2 target_size;

void main() { gl_Position = position_of(texel_of(bin_of(fetch(places, uint(gl_VertexID)).x)), target_size); }
