#version 410 core
// Blending keeps the minimum in both planes, so the second gets the greatest coordinates, negated.

flat in vec4 point;
layout(location = 0) out vec4 low;
layout(location = 1) out vec4 negated_high;

void main() {
  low = point;
  negated_high = -point;
}
