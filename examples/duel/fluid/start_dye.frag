#version 330 core
// Soft stripes, which show where the fluid has gone.

in vec2 uv;
out vec4 dye;

void main() { dye = vec4(abs(2.0 * fract(4.0 * uv) - 1.0), uv.y, 1.0); }
