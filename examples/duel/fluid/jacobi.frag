#version 330 core
// One of Jacobi's iterations towards the pressure that would stop the outflow.

uniform sampler2D pressure;
uniform sampler2D divergence;
in vec2 uv;
out float next;

void main() {
  float around = textureOffset(pressure, uv, ivec2(-1, 0)).x + textureOffset(pressure, uv, ivec2(1, 0)).x +
                 textureOffset(pressure, uv, ivec2(0, -1)).x + textureOffset(pressure, uv, ivec2(0, 1)).x;
  next = 0.25 * (around - texture(divergence, uv).x);
}
