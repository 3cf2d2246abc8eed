#version 410 core
// Blending adds this to the bin.

out float one;

void main() { one = 1.0; }
