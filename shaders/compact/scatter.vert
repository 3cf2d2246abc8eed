#version 410 core
// One point for each value, placed by the scan of the flags.

#include "common/fold.glsl"
#include "common/scatter.glsl"
#include "compact/filter.glsl"

uniform usampler2D values;
uniform usampler2D kept_so_far;
uniform uint size;
uniform bool split;
flat out uint value;

void main() {
  uint i = uint(gl_VertexID);
  value = fetch(values, i).x;
  uint kept = fetch(kept_so_far, i).x;
  uint place = keeps(value) ? kept - 1u : fetch(kept_so_far, size - 1u).x + i - kept;
  gl_Position = keeps(value) || split ? position_of(texel_of(place), textureSize(values, 0)) : NOWHERE;
}
