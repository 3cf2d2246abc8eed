#version 330 core
// A jet, up and to the right. Velocities are in texels of their own grid a step.

in vec2 uv;
out vec2 velocity;

void main() {
  vec2 away = (uv - vec2(0.375, 0.25)) * 4.0;
  float inside = max(1.0 - dot(away, away), 0.0);
  velocity = inside * inside * vec2(0.5, 1.0);
}
