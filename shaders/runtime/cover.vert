#version 410 core
// A strip of two triangles over the whole target: one fragment for each texel.

uniform int first_instance;
flat out int instance;

void main() {
  gl_Position = vec4(2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0, 0.0, 1.0);
  instance = first_instance + gl_InstanceID;
}
