#version 410 core
// Only the source is reached, and it is its own parent.

#include "common/fold.glsl"

uniform int source;
layout(location = 0) out int level;
layout(location = 1) out int found_at;
layout(location = 2) out int parent;

void main() {
  bool is_source = OWN_INDEX == uint(source);
  level = is_source ? 0 : -1;
  found_at = level;
  parent = is_source ? source : -1;
}
