#version 410 core
// One step of one cell.

#define FIXED 1
#define PERIODIC 2

uniform sampler2D field;
uniform ivec2 size;
uniform vec2 rates;
out float next;

// The temperature of a cell, which may lie one past an edge.
float at(ivec2 cell) {
#if BOUNDARY == PERIODIC
  cell += size * (ivec2(lessThan(cell, ivec2(0))) - ivec2(equal(cell, size)));
#else
  cell = clamp(cell, ivec2(0), size - 1);
#endif
  return texelFetch(field, cell, 0).r;
}

void main() {
  ivec2 cell = ivec2(gl_FragCoord.xy);
  float here = at(cell);
  bool on_edge = any(equal(cell, ivec2(0))) || any(equal(cell, size - 1));
  if (BOUNDARY == FIXED && on_edge) {
    next = here;
    return;
  }
  // `precise` keeps the order of the operations.
  precise float dx = (at(cell + ivec2(1, 0)) + at(cell - ivec2(1, 0))) - 2.0 * here;
  precise float dy = (at(cell + ivec2(0, 1)) + at(cell - ivec2(0, 1))) - 2.0 * here;
  precise float updated = (here + rates.x * dx) + rates.y * dy;
  next = updated;
}
