#version 410 core
// A place is a key and then its position. No two tie, so any sort of places is stable.

#include "common/fold.glsl"
#include "common/value.glsl"

uniform usampler2D keys;
out uvec2 place;

void main() { place = uvec2(ordered_key(fetch(keys, OWN_INDEX).x), OWN_INDEX); }
