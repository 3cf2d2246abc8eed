#version 410 core
// Copies one value to where the host can read it.

#include "common/fold.glsl"

uniform usampler2D values;
uniform uint texel;
uniform int channel;
out uint value;

void main() { value = fetch(values, texel)[channel]; }
