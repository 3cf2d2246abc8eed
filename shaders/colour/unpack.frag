#version 410 core
// A point writes a whole texel, so rounds over a list need a texel for each node's state, and one for its progress.

#include "colour/state.glsl"

uniform usampler2D states;
layout(location = 0) out uint state;
layout(location = 1) out uvec2 progress;

void main() {
  state = word_at(states, min(OWN_INDEX, rows - 1u));
  if (state >= UNCOLOURED) state = waiting_at(0u, state);
  progress = uvec2(0u);
}
