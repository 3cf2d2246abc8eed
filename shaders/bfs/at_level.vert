#version 410 core
// Chooses the nodes of one level, to list a frontier that no push has listed.

#include "common/fold.glsl"

uniform isampler2D levels;
uniform int first_node;
uniform int level;
out int chosen;

void main() {
  int node = first_node + gl_VertexID;
  chosen = fetch(levels, uint(node)).x == level ? node : -1;
}
