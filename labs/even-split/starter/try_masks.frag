#version 410 core
// Tries `share` masks in a row, and keeps the best.
#include "list.glsl"

uniform isampler2D weights;
uniform int n;
uniform int share;
out ivec2 best;  // The difference in x, and the mask in y.

void main() {
  int first = own_index() * share;
  // TODO: try the masks from `first` to first + share - 1.
  best = ivec2(0, first);
}
