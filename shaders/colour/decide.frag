#version 410 core
// Writes the decision that a point brought.

flat in uvec3 decision;
layout(location = 0) out uint state;
layout(location = 1) out uvec2 progress;

void main() {
  state = decision.x;
  progress = decision.yz;
}
