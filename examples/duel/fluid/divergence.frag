#version 330 core
// How much more flows out of each texel than into it.

uniform sampler2D velocity;
in vec2 uv;
out float outflow;

void main() {
  float across = textureOffset(velocity, uv, ivec2(1, 0)).x - textureOffset(velocity, uv, ivec2(-1, 0)).x;
  float up = textureOffset(velocity, uv, ivec2(0, 1)).y - textureOffset(velocity, uv, ivec2(0, -1)).y;
  outflow = 0.5 * (across + up);
}
