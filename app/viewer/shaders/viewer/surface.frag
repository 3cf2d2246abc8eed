#version 410 core
// A cell's colour, lit by the slope of the heights.

#include "viewer/look.glsl"

uniform vec2 extent;
uniform float relief;
// From 0 to 1.
uniform float tilt;
in vec2 cells;
layout(location = 0) out vec4 colour;
layout(location = 1) out int element;

float brightness(ivec2 cell, vec2 cell_size) {
  vec2 rise = vec2(level_at(cell + ivec2(1, 0)) - level_at(cell - ivec2(1, 0)),
                   level_at(cell + ivec2(0, 1)) - level_at(cell - ivec2(0, 1)));
  vec3 normal = normalize(vec3(-relief * rise / (2.0 * cell_size), 1.0));
  return 0.5 + 0.68 * max(dot(normal, normalize(vec3(-0.6, -0.35, 0.72))), 0.0);
}

void main() {
  ivec2 size = textureSize(colours, 0);
  ivec2 cell = clamp(ivec2(cells), ivec2(0), size - 1);
  element = cell.y * size.x + cell.x;

  // Seen from above, the ramp's colours are the values, so they get no light.
  float lighting = clamp(4.0 * tilt, has_labels ? 0.3 : 0.0, 1.0);
  float shade = lighting > 0.0 ? mix(1.0, brightness(cell, extent / vec2(size)), lighting) : 1.0;

  // Cells that are many pixels wide get borders.
  vec2 cells_per_pixel = fwidth(cells);
  bool are_wide = max(cells_per_pixel.x, cells_per_pixel.y) < 1.0 / 12.0;
  if (are_wide && any(lessThan(fract(cells), cells_per_pixel))) shade *= 0.8;
  colour = vec4(colour_at(cell) * shade, 1.0);
}
