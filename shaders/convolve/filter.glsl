// The list and its 2 RADIUS + 1 taps.

#include "common/fold.glsl"

uniform sampler2D values;
uniform int count;
uniform bool clamps;
// Four to a vector: a driver may spend a whole vector on each float, and promises room for only 256.
uniform vec4 taps[RADIUS / 2 + 1];

float tap(int j) { return taps[j >> 2][j & 3]; }

float value_at(int index) {
  int inside = clamp(index, 0, count - 1);
  float value = fetch(values, uint(inside) / uint(CHANNELS))[uint(inside) % uint(CHANNELS)];
  return index == inside || clamps ? value : 0.0;
}
