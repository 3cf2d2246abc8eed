#version 410 core
// After pass k, counted from 0, a box is right if its node is at most k + 1 links above its leaves.

#include "tree/boxes.glsl"

uniform sampler2D points;
uniform usampler2D order;
uniform isampler2D nodes;
uniform sampler2DArray boxes;
uniform uint count;
uniform uint pass;
layout(location = 0) out vec4 low;
layout(location = 1) out vec4 high;

Box box_of(uint node) {
  if (node >= count - 1u) return box_at(points, fetch(order, node - (count - 1u)).x);
  if (pass == 0u) return box_at(points, fetch(order, node).x);
  return box_at(boxes, node);
}

void main() {
  if (OWN_INDEX >= count - 1u) discard;
  uvec2 children = uvec2(fetch(nodes, OWN_INDEX).xy);
  Box box = merged(box_of(children.x), box_of(children.y));
  low = box.low;
  high = box.high;
}
