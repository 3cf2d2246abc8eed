#version 410 core
// One bit for each value that is kept, 32 to a mask, and each mask's count: the scan is then 32 times shorter.
// For a split, the masks of the rest follow those of the kept values, as if the list came twice.

#include "common/fold.glsl"
#include "compact/filter.glsl"

uniform usampler2D values;
uniform uint size;
uniform uint masks_per_list;
layout(location = 0) out uvec4 masks;
layout(location = 1) out uvec4 counts;

uint mask_at(uint index) {
  bool of_rest = index >= masks_per_list;
  uint first = 32u * (of_rest ? index - masks_per_list : index);
  uint mask = 0u;
  for (uint i = 0u; i < 32u; i += 4u) {
    uvec4 four = fetch(values, (first + i) / 4u);
    mask |= (keeps(four.x) ? 1u << i : 0u) | (keeps(four.y) ? 2u << i : 0u) | (keeps(four.z) ? 4u << i : 0u) |
            (keeps(four.w) ? 8u << i : 0u);
  }
  return bitfieldExtract(of_rest ? ~mask : mask, 0, int(min(size - min(first, size), 32u)));
}

void main() {
  for (int i = 0; i < 4; ++i) masks[i] = mask_at(4u * OWN_INDEX + uint(i));
  counts = uvec4(bitCount(masks));
}
