#version 410 core
// Merges sorted runs in pairs. A fragment searches for the point in both runs at which its sixteen keys begin
// (the merge path of Odeh, Green, Mwassi, Shmueli and Birk), and merges from there. Ties go to the left run.

#include "sort/cell_output.glsl"

uniform usampler2DArray indices;
uniform uint run;

void main() {
  uint first = CELL * OWN_INDEX;
  if (first >= count) discard;
  uint left_start = first & ~(2u * run - 1u);
  uint left_end = left_start + min(run, count - left_start);
  uint right_end = left_end + min(run, count - left_end);

  // If the left run has been used up to `left`, the right one has been used up to `sum - left`.
  uint sum = first + left_end;
  uint left = first - min(first - left_start, right_end - left_end);
  for (uint high = min(first, left_end); left < high;) {
    uint middle = left + (high - left) / 2u;
    if (ordered_key(bits_at(middle)) <= ordered_key(bits_at(sum - middle - 1u))) {
      left = middle + 1u;
    } else {
      high = middle;
    }
  }

  uint right = sum - left;
  uint left_bits = bits_at(left);
  uint right_bits = bits_at(right);
  for (int slot = 0; slot < 16; ++slot) {
    bool takes_left = right >= right_end || (left < left_end && ordered_key(left_bits) <= ordered_key(right_bits));
    uint taken = takes_left ? left : right;
    put(slot, takes_left ? left_bits : right_bits, INDICES == 1 ? word_at(indices, min(taken, count - 1u)) : 0u);
    uint next_bits = bits_at(taken + 1u);
    if (takes_left) {
      ++left;
      left_bits = next_bits;
    } else {
      ++right;
      right_bits = next_bits;
    }
  }
}
