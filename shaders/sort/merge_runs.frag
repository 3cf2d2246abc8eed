#version 410 core
// Merges sorted runs in pairs, in the whole list or IN_BUCKETS. A fragment finds by binary search how many of the
// outputs before its own came from the left run. Its own is then the lesser of the two places that are next.

#include "sort/place.glsl"

uniform usampler2D places;
uniform uint count;
uniform uint run;
#if IN_BUCKETS
uniform usampler2D segments;
#endif
out uvec2 place;

uvec2 place_at(uint position) { return fetch(places, position).xy; }

void main() {
  uint own = OWN_INDEX;
  if (own >= count) discard;
#if IN_BUCKETS
  uvec2 segment = fetch(segments, own).xy;
#else
  uvec2 segment = uvec2(0u, count);
#endif
  uint start = own - ((own - segment.x) & (2u * run - 1u));
  uint middle = start + min(run, segment.y - start);
  uint end = middle + min(run, segment.y - middle);

  // If the left run has been used up to `left`, the right one has been used up to `sum - left`.
  uint sum = own + middle;
  uint left = own - min(own - start, end - middle);
  for (uint high = min(own, middle); left < high;) {
    uint guess = left + (high - left) / 2u;
    if (precedes(place_at(guess), place_at(sum - guess - 1u))) {
      left = guess + 1u;
    } else {
      high = guess;
    }
  }
  uint right = sum - left;
  bool takes_left = right == end || (left < middle && precedes(place_at(left), place_at(right)));
  place = place_at(takes_left ? left : right);
}
