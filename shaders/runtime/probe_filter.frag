#version 410 core
// Samples three tenths of the way from the first of two texels to the second.

uniform sampler2D ramp;
out float weight;

void main() { weight = texture(ramp, vec2((0.5 + 0.3) / 2.0, 0.5)).r; }
