#version 410 core
// Fetches the key behind each sorted place, with all its bits.

#include "common/fold.glsl"

uniform usampler2D places;
uniform usampler2D keys;
uniform uint count;
layout(location = 0) out uint key;
layout(location = 1) out uint index;

void main() {
  index = OWN_INDEX < count ? fetch(places, OWN_INDEX).y : 0u;
  key = fetch(keys, index).x;
}
