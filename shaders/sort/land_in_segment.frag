#version 410 core
// Stores the place that a point carries, and the start and end of the segment in which it now lies.

flat in uvec4 place_and_segment;
layout(location = 0) out uvec2 place;
layout(location = 1) out uvec2 segment;

void main() {
  place = place_and_segment.xy;
  segment = place_and_segment.zw;
}
