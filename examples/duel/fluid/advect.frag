#version 330 core
// Each texel takes what the flow brings to it. The two fields may differ in size.

uniform sampler2D velocity;
uniform sampler2D carried;
in vec2 uv;
out vec4 arrived;

void main() {
  vec2 moved = texture(velocity, uv).xy / vec2(textureSize(velocity, 0));
  arrived = texture(carried, uv - moved);
}
