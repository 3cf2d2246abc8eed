// Builds the tree of `tree`. Each node searches for its range of the sorted points, and reads that range's
// box from a pyramid. So no node waits for its children, as it would have to without atomics.
#pragma once

#include "primitives/box_pyramid.hpp"
#include "primitives/cells.hpp"
#include "primitives/merge_sort.hpp"

namespace gpuduel::gl {

class RadixTree {
 public:
  /// The points have `channels` words each. Those after their coordinates are only moved.
  RadixTree(Workspace& gpu, Index points, Index dimensions, int channels, Role role);

  void build(const Texture& points);

  Texture order;
  Texture codes;
  Texture nodes;
  Texture boxes;
  Texture sorted_points;

 private:
  Texture unsorted_cells_;
  Texture code_cells_;
  Texture order_cells_;
  BoxPyramid pyramid_;
  MergeSort sort_;
  Program encode_;
  Program gather_;
  Program find_children_;
  Program read_boxes_;
};

}  // namespace gpuduel::gl
