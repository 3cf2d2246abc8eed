#version 410 core
// One step of one cell.

#include "heat/diffuse.glsl"

uniform sampler2D field;
uniform ivec2 size;
out float next;

vec4 at(ivec2 cell) {
#if BOUNDARY == PERIODIC
  cell += size * (ivec2(lessThan(cell, ivec2(0))) - ivec2(equal(cell, size)));
#else
  cell = clamp(cell, ivec2(0), size - 1);
#endif
  return texelFetch(field, cell, 0);
}

void main() {
  ivec2 cell = ivec2(gl_FragCoord.xy);
  bool on_edge = any(equal(cell, ivec2(0))) || any(equal(cell, size - 1));
  if (BOUNDARY == FIXED && on_edge) {
    next = at(cell).r;
    return;
  }
  next = diffuse(at(cell), at(cell - ivec2(1, 0)), at(cell + ivec2(1, 0)), at(cell - ivec2(0, 1)), at(cell + ivec2(0, 1))).r;
}
