#version 410 core
// One fragment for each row.
#include "list.glsl"

uniform isampler2D starts;
uniform isampler2D columns;
uniform sampler2D values;
uniform sampler2D x;
uniform int rows;
out float y;

void main() {
  int row = own_index();
  y = 0.0;
  if (row >= rows) return;  // The target may have more texels than the matrix has rows.
  // TODO: add up the row's products.
}
