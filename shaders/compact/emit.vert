#version 410 core
// One point for each run of values that the geometry shader takes.

out uint run;

void main() { run = uint(gl_VertexID); }
