#version 410 core
// Sends one point for each value to the texel of its bin.

#include "common/scatter.glsl"
#include "common/search.glsl"
#include "histogram/bins.glsl"

uniform usampler2D values;
uniform uint batch_start;
uniform ivec2 target_size;

void main() {
  uint bin = searched_bin(word_at(values, batch_start + uint(gl_VertexID)));
  gl_Position = bin == NO_BIN ? NOWHERE : position_of(texel_of(bin), target_size);
}
