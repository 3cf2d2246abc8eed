#version 410 core
// Sends each key, as a point, to the left or the right of its segment's pivot. A key that is alone stays as it is.

#include "common/scatter.glsl"
#include "common/search.glsl"
#include "sort/pivot.glsl"

uniform usampler2D lesser;  // The flags up to and including each key, so a difference of two is a segmented scan.
flat out uvec4 place_and_segment;

void move_to(uint target, uvec2 place, uvec2 part) {
  gl_Position = position_of(texel_of(target), textureSize(places, 0));
  place_and_segment = uvec4(place, part);
}

void main() {
  uint i = uint(gl_VertexID);
  uvec2 segment = fetch(segments, i).xy;
  gl_Position = NOWHERE;
  place_and_segment = uvec4(0u);
  if (is_sorted(segment)) return;

  uvec2 place = fetch(places, i).xy;
  uint pivot = pivot_of(segment);
  uint in_earlier_segments = segment.x == 0u ? 0u : word_at(lesser, segment.x - 1u);
  uint so_far = word_at(lesser, i) - in_earlier_segments;
  uint middle = segment.x + word_at(lesser, segment.y - 1u) - in_earlier_segments;
  if (i == pivot) {
    move_to(middle, place, uvec2(middle, middle + 1u));
  } else if (precedes(place, fetch(places, pivot).xy)) {
    move_to(segment.x + so_far - 1u, place, uvec2(segment.x, middle));
  } else {
    uint greater_before = i - segment.x - so_far - (pivot < i ? 1u : 0u);
    move_to(middle + 1u + greater_before, place, uvec2(middle + 1u, segment.y));
  }
}
