#version 410 core
// The disc around each node's box.

#include "nbody/series.glsl"
#include "tree/boxes.glsl"

uniform sampler2DArray boxes;
out vec4 disc;

void main() {
  Box box = box_at(boxes, OWN_INDEX);
  vec2 half_sides = 0.5 * (box.high.xy - box.low.xy);
  disc = vec4(box.low.xy + half_sides, max(sqrt(dot(half_sides, half_sides)), LEAST_RADIUS), 0.0);
}
