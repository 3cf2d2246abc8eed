#version 410 core
// The box around four neighbours of the level below.

#include "tree/boxes.glsl"

#if FROM_POINTS
uniform sampler2D below;
#else
uniform sampler2DArray below;
#endif
uniform uint start;
uniform uint start_below;
uniform uint size_below;
layout(location = 0) out vec4 low;
layout(location = 1) out vec4 high;

Box part(uint which) { return box_at(below, start_below + min(4u * (OWN_INDEX - start) + which, size_below - 1u)); }

void main() {
  Box box = merged(merged(part(0u), part(1u)), merged(part(2u), part(3u)));
  low = box.low;
  high = box.high;
}
