#version 410 core
// One hashed pick from each equal stretch of the list. The picks make up one segment.

#include "common/fold.glsl"
#include "common/philox.glsl"

uniform usampler2D places;
uniform uint picks;
uniform uint stretch;
layout(location = 0) out uvec2 place;
layout(location = 1) out uvec2 segment;

void main() {
  uint i = OWN_INDEX;
  if (i >= picks) discard;
  place = fetch(places, i * stretch + philox(uvec4(i, 0u, 0u, 0u), uvec2(0u)).x % stretch).xy;
  segment = uvec2(0u, picks);
}
