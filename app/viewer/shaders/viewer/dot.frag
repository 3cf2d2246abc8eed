#version 410 core

flat in vec3 dot_colour;
flat in int dot_element;
layout(location = 0) out vec4 colour;
layout(location = 1) out int element;

void main() {
  if (distance(gl_PointCoord, vec2(0.5)) > 0.5) discard;
  colour = vec4(dot_colour, 1.0);
  element = dot_element;
}
