#version 410 core
// A geometry shader emits as many points as it likes, and transform feedback records them in order: the scan is
// done by the hardware.

#include "common/fold.glsl"
#include "compact/filter.glsl"

layout(points) in;
layout(points, max_vertices = RUN_LENGTH) out;

uniform usampler2D values;
uniform uint size;
in uint run[];
flat out uint kept;

void main() {
  for (int texel = 0; texel < RUN_LENGTH / 4; ++texel) {
    uint first = run[0] * uint(RUN_LENGTH) + uint(4 * texel);
    uvec4 four = fetch(values, first / 4u);
    for (int i = 0; i < 4; ++i) {
      kept = four[i];
      if (first + uint(i) < size && keeps(four[i])) EmitVertex();
    }
  }
}
