// Reads a BoxPyramid. Box i of level k holds the points from i * 4^k on, and level 0 is the points.

#include "tree/boxes.glsl"

uniform sampler2D points;
uniform sampler2DArray even_levels;
uniform sampler2DArray odd_levels;
uniform uint level_starts[16];
uniform uint top_level;
uniform uint count;

Box box_in_level(uint level, uint index) {
  if (level == 0u) return box_at(points, index);
  if (level % 2u == 0u) return box_at(even_levels, level_starts[level] + index);
  return box_at(odd_levels, level_starts[level] + index);
}

// Of the points from `first` up to `end`, without that one. Each level trims the range to multiples of four.
Box box_of_range(uint first, uint end) {
  Box box = box_at(points, first);
  uint level = 0u;
  while (first < end) {
    if ((first | end) % 4u == 0u) {
      first /= 4u;
      end /= 4u;
      ++level;
    } else {
      box = merged(box, box_in_level(level, first % 4u != 0u ? first++ : --end));
    }
  }
  return box;
}
