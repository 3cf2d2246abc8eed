#version 410 core
// One step of a bitonic network in every segment. Positions count from the segment's start, and a partner past its
// end is left out.

#include "sort/place.glsl"

uniform usampler2D places;
uniform usampler2D segments;
uniform uint count;
uniform uint flipped_bits;
out uvec2 place;

void main() {
  if (OWN_INDEX >= count) discard;
  uvec2 segment = fetch(segments, OWN_INDEX).xy;
  uint own = OWN_INDEX - segment.x;
  uint partner = own ^ flipped_bits;
  uvec2 mine = fetch(places, OWN_INDEX).xy;
  uvec2 theirs = partner < segment.y - segment.x ? fetch(places, segment.x + partner).xy : mine;
  place = precedes(mine, theirs) == (own < partner) ? mine : theirs;
}
