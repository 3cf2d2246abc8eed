#version 410 core

flat in vec4 target;
out vec4 resident;

void main() { resident = target; }
