#include "common/search.glsl"
#include "sparse/entries.glsl"

uniform sampler2D shares;

float term_of(uint node) { return uintBitsToFloat(channel_of(floatBitsToUint(fetch(shares, node / 4u)), node)); }
