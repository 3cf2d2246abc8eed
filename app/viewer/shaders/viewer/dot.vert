#version 410 core
// One point for each element of a list.

#include "common/fold.glsl"
#include "viewer/look.glsl"

uniform sampler2D places;
flat out vec3 dot_colour;
flat out int dot_element;

void main() {
  ivec2 texel = texel_of(uint(gl_VertexID));
  gl_Position = project(texelFetch(places, texel, 0).xyz);
  if (differs_at(texel)) gl_Position.z = -0.99;  // In front of all the others.
  dot_colour = colour_at(texel);
  dot_element = gl_VertexID;
}
