#version 410 core
// Runs once for each point. Blending adds its output to the texel under the point.

out float amount;

void main() {
  amount = 0.0;  // TODO
}
