// Points and centres lie column by column, CHANNELS values to a texel. Each restart of a batch has a slot.
#include "common/fold.glsl"

uniform usampler2D points;
uniform usampler2D centres;
uniform uint point_count;
uniform uint point_stride;
uniform uint columns;
uniform uint k;
uniform uint centre_stride;

const uint WIDTH = uint(CHANNELS);
const uint NO_LABEL = 0xffffffffu;

uint word(usampler2D list, uint index) { return fetch(list, index / WIDTH)[index % WIDTH]; }

uint point_at(uint point, uint column) { return column * point_stride + point; }
uint centre_at(uint slot, uint centre, uint column) { return (slot * columns + column) * centre_stride + centre; }
uint label_at(uint slot, uint point) { return slot * point_stride + point; }

float coordinate(uint point, uint column) { return uintBitsToFloat(word(points, point_at(point, column))); }

// The reverse of centre_at.
struct Cell {
  uint slot;
  uint centre;
  uint column;
};

Cell cell_of(uint index) {
  uint row = index / centre_stride;
  return Cell(row / columns, index % centre_stride, row % columns);
}
