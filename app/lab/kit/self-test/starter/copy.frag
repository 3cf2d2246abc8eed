#version 410 core

uniform sampler2D grid;
out float copy;

void main() { copy = texelFetch(grid, ivec2(gl_FragCoord.xy), 0).r; }
