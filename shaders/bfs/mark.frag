#version 410 core
// Gives a node of the frontier its level.

uniform int level;
out int own_level;

void main() { own_level = level; }
