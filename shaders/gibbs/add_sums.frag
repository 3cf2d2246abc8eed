#version 410 core
// The next level of the tree. Neighbouring fragments read neighbouring texels.

#include "gibbs/sums.glsl"

uniform uint fan_in;
out uvec4 sums;

void main() {
  uint groups = (count + fan_in - 1u) / fan_in;
  sums = pack_pair(sum_of(OWN_INDEX / groups, OWN_INDEX % groups, groups));
}
