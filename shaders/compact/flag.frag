#version 410 core
// 1 for each value that is kept, and 0 for the rest.

#include "common/fold.glsl"
#include "compact/filter.glsl"

uniform usampler2D values;
uniform uint size;
out uint flag;

void main() { flag = OWN_INDEX < size && keeps(fetch(values, OWN_INDEX).x) ? 1u : 0u; }
