// Distances with the bits of the CPU reference.

#include "common/exact.glsl"

// Points are scaled so that every squared distance is below this.
const float BEYOND_REACH = 1.0;

// `precise` forbids fusing the multiply and the add.
float squared_length(vec2 offset) {
  precise float sum = offset.x * offset.x + offset.y * offset.y;
  return sum;
}
