#version 410 core
// Tries `share` masks in a row, and keeps the best.
#include "list.glsl"

uniform isampler2D weights;
uniform int n;
uniform int share;
out ivec2 best;  // The difference in x, and the mask in y.

int difference_of(int mask) {
  int balance = 0;
  for (int i = 0; i < n; ++i) balance += (mask >> i & 1) == 1 ? at(weights, i) : -at(weights, i);
  return abs(balance);
}

void main() {
  int first = own_index() * share;
  best = ivec2(difference_of(first), first);
  for (int mask = first + 1; mask < first + share; ++mask) {
    int difference = difference_of(mask);
    if (difference < best.x) best = ivec2(difference, mask);
  }
}
