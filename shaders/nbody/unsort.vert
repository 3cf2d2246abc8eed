#version 410 core
// Sends each body's total, as a point, to its row of the input.

#include "common/scatter.glsl"
#include "nbody/bands.glsl"
#include "nbody/pairs.glsl"

uniform usampler2D totals;
uniform usampler2D order;
flat out vec2 total;

void main() {
  total = vec2(total_of(texelFetch(totals, texel_in_bands(gl_VertexID), 0)));
  gl_Position = position_of(texel_of(fetch(order, uint(gl_VertexID)).x), textureSize(order, 0));
}
