#version 410 core
// Keeps the better of two neighbouring splits. The list has an even length.
#include "list.glsl"

uniform isampler2D splits;
out ivec2 best;  // The difference in x, and the mask in y.

void main() {
  ivec2 left = pair_at(splits, 2 * own_index());
  // TODO: compare it with its right neighbour.
  best = left;
}
