#version 410 core
// Stores what a point carries.

flat in vec2 total;
out vec2 field;

void main() { field = total; }
