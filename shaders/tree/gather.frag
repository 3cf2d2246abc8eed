#version 410 core
// Unpacks the sort's result into plain lists, which are cheaper to search, and puts the points in that order.

#include "common/cells.glsl"

uniform usampler2DArray order_cells;
uniform usampler2DArray code_cells;
uniform sampler2D points;
uniform uint count;
layout(location = 0) out uint row;
layout(location = 1) out uint code;
layout(location = 2) out vec4 point;

void main() {
  uint position = min(OWN_INDEX, count - 1u);
  row = word_at(order_cells, position);
  code = word_at(code_cells, position);
  point = fetch(points, row);
}
