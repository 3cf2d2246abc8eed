// A level of the tree holds, for each slot, `count` sums of the thetas and of their logs.
#include "common/fold.glsl"
#include "gibbs/doubles.glsl"

uniform usampler2D level;
uniform uint count;

dvec2 sum_of(uint slot, uint first, uint stride) {
  dvec2 sum = dvec2(0.0lf);
  for (uint i = first; i < count; i += stride) sum += unpack_pair(fetch(level, slot * count + i));
  return sum;
}
