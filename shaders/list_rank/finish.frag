#version 410 core
// Every pointer has now reached a root, unless it is going round a cycle.

#include "common/fold.glsl"

uniform isampler2D links;
uniform usampler2D pointers;
layout(location = 0) out int rank;
layout(location = 1) out int root;

void main() {
  ivec2 pointer = ivec2(fetch(pointers, OWN_INDEX).xy);
  int link = fetch(links, uint(pointer.x)).x;
  bool is_root = link < 0 || link == pointer.x;
  rank = is_root ? pointer.y : -1;
  root = is_root ? pointer.x : -1;
}
