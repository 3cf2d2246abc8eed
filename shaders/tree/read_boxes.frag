#version 410 core
// A node's box is that of its range of the sorted points.

#include "tree/pyramid.glsl"

uniform isampler2D nodes;
layout(location = 0) out vec4 low;
layout(location = 1) out vec4 high;

void main() {
  uvec2 range = OWN_INDEX < count - 1u ? uvec2(fetch(nodes, OWN_INDEX).zw) : uvec2(0u);
  Box box = box_of_range(range.x, range.y + 1u);
  low = box.low;
  high = box.high;
}
