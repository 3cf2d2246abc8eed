#version 410 core
// Down the pyramid: scans one level, given the scan of the level above.

#include "scan/pyramid.glsl"

uniform usampler2D values;
uniform usampler2D scanned_above;
uniform bool exclusive;
out uvec4 scanned;

void main() { scanned = scanned_texel(values, scanned_above, int(gl_FragCoord.y), OWN_TEXEL, exclusive); }
