#version 410 core
// At first every key lies in one segment, the whole list.

uniform uint count;
out uvec2 segment;

void main() { segment = uvec2(0u, count); }
