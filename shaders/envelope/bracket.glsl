// A bracket is (low, pivot, high), with count(<= low) < k <= count(<= high). It is settled when no value lies
// strictly between its ends. Then its pivot is `high`, the k-th value.

#include "envelope/family.glsl"

uniform sampler2D brackets;
uniform bool is_first;

vec4 own_bracket() { return is_first ? vec4(-BEYOND, -BEYOND, BEYOND, 0.0) : fetch(brackets, OWN_INDEX); }
bool is_settled(vec4 bracket) { return bracket.y == bracket.z; }
