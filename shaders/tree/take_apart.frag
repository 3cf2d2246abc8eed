#version 410 core
// Takes each sorted place apart.

#include "common/fold.glsl"

uniform usampler2D places;
layout(location = 0) out uint code;
layout(location = 1) out uint row;

void main() {
  uvec2 place = fetch(places, OWN_INDEX).xy;
  code = place.x;
  row = place.y;
}
