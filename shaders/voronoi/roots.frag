#version 410 core
// From squared distances to distances in the points' own units.

#include "common/distance.glsl"

uniform sampler2D squared;
uniform float unscale;
out float root;

void main() { root = unscale * exact_root(texelFetch(squared, ivec2(gl_FragCoord.xy), 0).r); }
