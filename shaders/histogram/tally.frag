#version 410 core
// Counts sixteen bins, 32 values at a time: the slices that agree with a bin's bits leave a bit for each of its
// values. A fragment's column says which bins it counts, and its row which share of the values.

#include "common/cells.glsl"

uniform usampler2DArray slices;
uniform uint slice_count;
uniform uint rows;
uniform uint columns;
layout(location = 0) out uvec4 counts[4];

// Which of the four combinations of two bits each value has.
uvec4 combinations(uvec2 bits) { return uvec4(~bits.x & ~bits.y, bits.x & ~bits.y, ~bits.x & bits.y, bits.x & bits.y); }

// All ones where a bit of `number` is 0, to flip those slices by.
uvec4 zeros_of(uint number) { return (uvec4(number) >> uvec4(0, 1, 2, 3) & 1u) - 1u; }

void main() {
  uint column = OWN_INDEX % columns;
  uvec4 middle_flips = zeros_of(column);
  uvec4 high_flips = zeros_of(column / 16u);
  uvec4 so_far[4] = uvec4[](uvec4(0u), uvec4(0u), uvec4(0u), uvec4(0u));
  for (uint i = OWN_INDEX / columns; i < slice_count; i += rows) {
    uvec4 agreeing = (fetch(slices, i, 1) ^ middle_flips) & (fetch(slices, i, 2) ^ high_flips);
    uvec4 low = fetch(slices, i, 0);
    uvec4 in_plane = combinations(low.zw) & (agreeing.x & agreeing.y & agreeing.z & agreeing.w);
    uvec4 in_channel = combinations(low.xy);
    for (int plane = 0; plane < 4; ++plane) so_far[plane] += uvec4(bitCount(in_channel & in_plane[plane]));
  }
  counts = so_far;
}
