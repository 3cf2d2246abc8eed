#version 410 core
// The distance to each target from the point with the worst guess.

#include "hausdorff/sets.glsl"

// A reduction's result: an index, and a key.
uniform usampler2D worst_guess;
out uint bits;

void main() { bits = floatBitsToUint(squared_to(fetch_point(points, fetch(worst_guess, 0u).x), OWN_INDEX)); }
