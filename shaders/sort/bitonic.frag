#version 410 core
// One step of the bitonic network. A fragment cannot swap, so both of a pair compare, and each keeps its share.

#include "common/fold.glsl"

uniform usampler2D places;
uniform uint count;
uniform uint flipped_bits;
out uvec2 place;

void main() {
  uint partner = OWN_INDEX ^ flipped_bits;
  uvec2 mine = fetch(places, OWN_INDEX).xy;
  // The lesser always goes first, so a partner past the end can be left out like an infinite key.
  uvec2 theirs = partner < count ? fetch(places, partner).xy : mine;
  bool mine_is_less = mine.x < theirs.x || (mine.x == theirs.x && mine.y < theirs.y);
  place = mine_is_less == (OWN_INDEX < partner) ? mine : theirs;
}
