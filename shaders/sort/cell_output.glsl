// A fragment's sixteen keys, and with INDICES their indices too.

#include "common/cells.glsl"
#include "common/value.glsl"

uniform usampler2DArray keys;
uniform uint count;

layout(location = 0) out uvec4 key_cell[4];
#if INDICES
layout(location = 4) out uvec4 index_cell[4];
#endif

uint bits_at(uint position) { return word_at(keys, min(position, count - 1u)); }

void put(int slot, uint bits, uint index) {
  key_cell[slot / 4][slot % 4] = bits;
#if INDICES
  index_cell[slot / 4][slot % 4] = index;
#endif
}
