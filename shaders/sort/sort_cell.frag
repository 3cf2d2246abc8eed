#version 410 core
// Sorts sixteen keys in registers. Odd-even transposition swaps only neighbours, so it is stable.

#include "sort/cell_output.glsl"

void main() {
  uvec2 places[16];  // A key and its position.
  for (int i = 0; i < 16; ++i) {
    uint position = CELL * OWN_INDEX + uint(i);
    places[i] = uvec2(position < count ? ordered_key(bits_at(position)) : 0xffffffffu, position);
  }
  for (int turn = 0; turn < 8; ++turn) {
    for (int pair = 0; pair < 15; ++pair) {
      int i = 2 * pair % 15;  // 0, 2... 14, and then 1, 3... 13.
      uvec2 left = places[i];
      uvec2 right = places[i + 1];
      places[i] = right.x < left.x ? right : left;
      places[i + 1] = right.x < left.x ? left : right;
    }
  }
  for (int i = 0; i < 16; ++i) put(i, bits_at(places[i].y), places[i].y);
}
