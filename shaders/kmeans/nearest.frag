#version 410 core
// A fragment for each point tries the centres from first_centre on. Centre 0 begins afresh.

#include "kmeans/layout.glsl"

uniform usampler2D labels_so_far;
uniform usampler2D squared_so_far;
uniform uint first_centre;
uniform uint end_centre;
layout(location = 0) out uint label;
layout(location = 1) out uint squared;

void main() {
  uint slot = OWN_INDEX / point_stride;
  uint point = OWN_INDEX % point_stride;
  label = word(labels_so_far, OWN_INDEX);
  float least = uintBitsToFloat(word(squared_so_far, OWN_INDEX));

  for (uint centre = first_centre; centre < end_centre; ++centre) {
    precise float sum = 0.0;
    for (uint column = 0u; column < columns; ++column) {
      precise float offset =
          coordinate(point, column) - uintBitsToFloat(word(centres, centre_at(slot, centre, column)));
      sum += offset * offset;
    }
    if (centre == 0u || sum < least) {
      least = sum;
      label = centre;
    }
  }
  if (point >= point_count) label = NO_LABEL;
  squared = floatBitsToUint(least);
}
