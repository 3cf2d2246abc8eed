// A tally is a 64-bit sum of fixed-point coordinates, the low word first, and then how many there are. Such
// sums are exact, so their order does not matter. There is one for each slot, lane, centre and column, where a lane
// is one fragment's share of the points. A total is the sum of the lanes' tallies.
#include "kmeans/layout.glsl"

uniform sampler2D fixed_scales;
uniform usampler2D tallies;
uniform uint lanes;

const float TWO_TO_32 = 4294967296.0;

uvec4 add_tallies(uvec4 a, uvec4 b) {
  uvec4 sum = a + b;
  if (sum.x < a.x) ++sum.y;
  return sum;
}

uvec4 tally_of(float scaled) {
  float size = roundEven(abs(scaled));
  float high = floor(size * (1.0 / TWO_TO_32));
  uvec2 words = uvec2(size - high * TWO_TO_32, high);
  return scaled < 0.0 ? add_tallies(uvec4(~words, 1u, 0u), uvec4(1u, 0u, 0u, 0u)) : uvec4(words, 1u, 0u);
}

uint tally_at(Cell cell, uint lane) { return ((cell.slot * lanes + lane) * k + cell.centre) * columns + cell.column; }

// The reverse of tally_at.
Cell cell_of_tally(uint index, out uint lane) {
  uint row = index / (k * columns);
  lane = row % lanes;
  return Cell(row / lanes, index / columns % k, index % columns);
}

uint total_at(Cell cell) { return (cell.slot * k + cell.centre) * columns + cell.column; }
Cell cell_of_total(uint index) { return Cell(index / (k * columns), index / columns % k, index % columns); }
