#version 410 core
// Dear ImGui's triangles, in pixels from the top left corner.

uniform vec2 window;
layout(location = 0) in vec2 pixel;
layout(location = 1) in vec2 place_in_font;
layout(location = 2) in vec4 vertex_colour;
out vec2 glyph;
out vec4 tint;

void main() {
  gl_Position = vec4(vec2(2.0, -2.0) * (pixel / window - 0.5), 0.0, 1.0);
  glyph = place_in_font;
  tint = vertex_colour;
}
