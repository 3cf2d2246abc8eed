#version 410 core
// Passes on the nodes that the vertex shader chose, for transform feedback to list.

layout(points) in;
layout(points, max_vertices = 1) out;

in int chosen[];  // A node, or -1.
flat out int kept;

void main() {
  kept = chosen[0];
  if (chosen[0] >= 0) EmitVertex();
}
