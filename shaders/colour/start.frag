#version 410 core
// No node has a colour yet. Each works out its place in the order.

#include "colour/order.glsl"
#include "common/fold.glsl"

uniform usampler2D starts;
uniform uint nodes;
layout(location = 0) out uint colour;
layout(location = 1) out uvec2 key;

void main() {
  uint node = min(OWN_INDEX, nodes - 1u);
  colour = 0xffffffffu;
  key = key_of(node, fetch(starts, node + 1u).x - fetch(starts, node).x);
}
