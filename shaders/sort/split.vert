#version 410 core
// Sends each key, as a point, to its place in a stable split: zeros first, and then ones.

#include "common/scatter.glsl"
#include "common/search.glsl"

uniform usampler2D keys;
uniform usampler2D indices;
uniform bool has_indices;
uniform usampler2D flags;
uniform usampler2D zeros;  // Up to and including each key.
uniform uint count;
flat out uvec2 key_and_index;

void main() {
  uint i = uint(gl_VertexID);
  uint place = word_at(flags, i) == 1u ? word_at(zeros, i) - 1u : word_at(zeros, count - 1u) + i - word_at(zeros, i);
  gl_Position = position_of(texel_of(place), textureSize(keys, 0));
  key_and_index = uvec2(fetch(keys, i).x, has_indices ? fetch(indices, i).x : i);
}
