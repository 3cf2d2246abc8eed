#version 410 core
// Jones and Plassmann's round: once its earlier neighbours have colours, a node picks the lowest that is free.
// A fragment's loops are limited, so a node keeps its progress through its list for the next round.

#include "colour/order.glsl"
#include "common/fold.glsl"

const uint NONE = 0xffffffffu;

uniform usampler2D starts;
uniform usampler2D indices;
uniform usampler2D keys;
uniform usampler2D colours;
uniform usampler2D last_progress;
uniform uint nodes;
uniform int turns;
layout(location = 0) out uint colour;
layout(location = 1) out uvec4 progress;

void main() {
  uint node = min(OWN_INDEX, nodes - 1u);
  uint start = fetch(starts, node).x;
  uint degree = fetch(starts, node + 1u).x - start;
  uvec2 key = fetch(keys, node).xy;
  // Of the 32 colours from `lowest` on, the first `seen` neighbours have those in `taken`.
  uvec4 last = fetch(last_progress, node);
  uint seen = last.x, lowest = last.y, taken = last.z;

  colour = fetch(colours, node).x;
  for (int turn = 0; turn < turns && colour == NONE; ++turn) {
    if (taken == 0xffffffffu) {
      lowest += 32u;
      seen = taken = 0u;
    } else if (seen == degree) {
      colour = lowest + uint(findLSB(~taken));
    } else {
      uint neighbour = fetch(indices, start + seen).x;
      uint theirs = fetch(colours, neighbour).x;
      if (theirs == NONE && comes_before(neighbour, fetch(keys, neighbour).xy, node, key)) break;
      if (theirs != NONE && theirs - lowest < 32u) taken |= 1u << (theirs - lowest);
      ++seen;
    }
  }
  progress = uvec4(seen, lowest, taken, 0u);
}
