#version 410 core
// The best of a range of masks. They come in groups of 32 that differ in their lowest five bits, whose effect is
// a table in registers. Groups follow each other in Gray code order, so that each moves one weight.

#include "even_split/weights.glsl"

layout(location = 0) out uint difference;
layout(location = 1) out uint best_offset;

const int NONE = 0x7fffffff;

int sign_of(int bits, int bit) { return 2 * (bits >> bit & 1) - 1; }

void main() {
  ivec4 table[8];
  for (int i = 0; i < 8; ++i) {
    table[i] = ivec4(-1, 1, -1, 1) * weights[0] + ivec4(-1, -1, 1, 1) * weights[1] + sign_of(i, 0) * weights[2] +
               sign_of(i, 1) * weights[3] + sign_of(i, 2) * weights[4];
  }

  int balance = balance_of(mask_in(OWN_INDEX, 0u), 5);
  int group = 0;
  int least = NONE;
  int best_group = 0;
  int best_balance = balance;
  for (int step = 1; step <= 1 << (range_bits - 5); ++step) {
    ivec4 lows = ivec4(NONE);
    for (int i = 0; i < 8; ++i) lows = min(lows, abs(balance + table[i]));
    int lowest = min(min(lows.x, lows.y), min(lows.z, lows.w));
    if (lowest < least || (lowest == least && group < best_group)) {
      least = lowest;
      best_group = group;
      best_balance = balance;
    }
    int bit = findLSB(step);
    group ^= 1 << bit;
    balance += 2 * sign_of(group, bit) * weights[5 + bit];
  }

  // Only the best group is asked which of its masks it was.
  int best_low = 0;
  for (int i = 7; i >= 0; --i) {
    bvec4 is_best = equal(abs(best_balance + table[i]), ivec4(least));
    if (any(is_best)) best_low = 4 * i + (is_best.x ? 0 : is_best.y ? 1 : is_best.z ? 2 : 3);
  }
  difference = uint(least);
  best_offset = uint(32 * best_group + best_low);
}
