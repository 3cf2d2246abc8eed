#version 330 core
// The pressure pushes the fluid, which then neither gathers nor spreads.

uniform sampler2D velocity;
uniform sampler2D pressure;
in vec2 uv;
out vec2 pushed;

void main() {
  float across = textureOffset(pressure, uv, ivec2(1, 0)).x - textureOffset(pressure, uv, ivec2(-1, 0)).x;
  float up = textureOffset(pressure, uv, ivec2(0, 1)).x - textureOffset(pressure, uv, ivec2(0, -1)).x;
  pushed = texture(velocity, uv).xy - 0.5 * vec2(across, up);
}
