#version 410 core
// Writes the value that a point brought.

flat in uint value;
out uint moved;

void main() { moved = value; }
