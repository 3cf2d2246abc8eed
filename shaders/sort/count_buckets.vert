#version 410 core
// Sends a point for each key to the counter of its bucket and its CHUNK of the list.

#include "common/scatter.glsl"
#include "common/search.glsl"

uniform usampler2D buckets;
uniform uint chunks;
uniform ivec2 target_size;

void main() {
  uint i = uint(gl_VertexID);
  gl_Position = position_of(texel_of(word_at(buckets, i) * chunks + i / uint(CHUNK)), target_size);
}
