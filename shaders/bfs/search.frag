#version 410 core
// An unreached node searches its in-list for a node of the last level. The list rises, so the first is the lowest.
//
// A fragment's loops are limited, so each instance of the pass searches one stretch of the list. They go from the
// last stretch to the first, and the lowest parent is written last.

#include "common/fold.glsl"

uniform usampler2D starts;
uniform usampler2D indices;
uniform isampler2D levels;
uniform uint nodes;
uniform int level;
uniform int stretches;
flat in int instance;
layout(location = 0) out int found_at;
layout(location = 1) out int parent;

void main() {
  uint node = OWN_INDEX;
  parent = -1;
  if (node < nodes && fetch(levels, node).x < 0) {
    uint entry = fetch(starts, node).x + uint((stretches - 1 - instance) * STRETCH);
    uint end = min(fetch(starts, node + 1u).x, entry + uint(STRETCH));
    for (; entry < end && parent < 0; ++entry) {
      uint neighbour = fetch(indices, entry).x;
      if (fetch(levels, neighbour).x == level - 1) parent = int(neighbour);
    }
  }
  if (parent < 0) discard;
  found_at = level;
}
