#version 410 core
// The next level of the tree.

#include "gibbs/sums.glsl"

uniform uint fan_in;
out uvec4 sums;

void main() {
  uint groups = (count + fan_in - 1u) / fan_in;
  uint first = OWN_INDEX % groups * fan_in;
  sums = pack_pair(sum_of(OWN_INDEX / groups, first, first + fan_in));
}
