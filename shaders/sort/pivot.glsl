// The segments of a quicksort: each is the part of the list in which a key will end up.

#include "common/philox.glsl"
#include "sort/place.glsl"

uniform usampler2D places;
uniform usampler2D segments;

bool is_sorted(uvec2 segment) { return segment.y - segment.x == 1u; }

// Hashed, so that sorted input is as good as any other.
uint pivot_of(uvec2 segment) { return segment.x + philox(uvec4(segment, 0u, 0u), uvec2(0u)).x % (segment.y - segment.x); }
