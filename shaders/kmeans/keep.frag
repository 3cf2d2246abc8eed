#version 410 core
// Copies one slot out of a batch.

#include "common/fold.glsl"

uniform usampler2D batch;
uniform uint first_texel;
out uvec4 kept;

void main() { kept = fetch(batch, first_texel + OWN_INDEX); }
