#version 410 core
// One step of Hillis and Steele's scan: each value takes in the one `distance_back` before it. An exclusive scan reads
// its input shifted by one.

#include "common/fold.glsl"
#include "scan/operation.glsl"

uniform usampler2D values;
uniform uint distance_back;
uniform uint shift;
out uint result;

uint partial_at(uint back) { return OWN_INDEX < back ? identity() : lift(fetch(values, OWN_INDEX - back).x); }

void main() { result = lower(combine(partial_at(shift + distance_back), partial_at(shift))); }
