#version 410 core

flat in vec2 target;
out vec2 resident;

void main() { resident = target; }
