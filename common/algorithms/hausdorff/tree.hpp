// The reference's k-d tree (Bentley, 1975). It finds the bits that trying every pair would, and no GPU
// variant uses one.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include <gpuduel/array.hpp>

namespace gpuduel {

/// Points are given as x and y in turn, and lie less than 1 apart.
class PointTree {
 public:
  using Point = std::array<float, 2>;

  explicit PointTree(const Array<float>& points) : nodes_(points.size() / 2) {
    for (Index i = 0; i < std::ssize(nodes_); ++i) nodes_[i].point = {points[2 * i], points[2 * i + 1]};
    arrange(nodes_);
  }

  struct Neighbour {
    Point point{};
    float squared = 1;
  };

  /// Any point whose squared distance is at most `enough` will do.
  Neighbour nearest_to(Point from, float enough = 0) const {
    Neighbour nearest;
    search(nodes_, from, enough, nearest);
    return nearest;
  }

  struct Pair {
    Point from;
    Neighbour nearest;
  };

  /// The one of `points` that lies farthest from the tree's.
  Pair farthest_of(const Array<float>& points) const {
    const Point first{points[0], points[1]};
    Pair farthest{first, nearest_to(first)};
    // Coarse passes find a long distance early, whatever the points' order, and that cuts most searches
    // short.
    for (const Index stride : {4096, 64, 1}) {
      for (Index i = 0; i < points.size(); i += 2 * stride) {
        const Point from{points[i], points[i + 1]};
        const Neighbour nearest = nearest_to(from, farthest.nearest.squared);
        if (nearest.squared > farthest.nearest.squared) farthest = {from, nearest};
      }
    }
    return farthest;
  }

 private:
  /// The middle one of a range is its root, and knows the box around all of it.
  struct Node {
    Point point;
    Point low;
    Point high;
    int axis;
  };

  static float squared(Point a, Point b) {
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]);
  }

  static void arrange(std::span<Node> range) {
    if (range.empty()) return;
    Point low = range.front().point;
    Point high = low;
    for (const Node& node : range) {
      low = {std::min(low[0], node.point[0]), std::min(low[1], node.point[1])};
      high = {std::max(high[0], node.point[0]), std::max(high[1], node.point[1])};
    }
    const int axis = high[1] - low[1] > high[0] - low[0] ? 1 : 0;
    const auto middle = range.begin() + std::ssize(range) / 2;
    std::ranges::nth_element(range, middle, {}, [axis](const Node& node) { return node.point[axis]; });
    *middle = {middle->point, low, high, axis};
    arrange({range.begin(), middle});
    arrange({middle + 1, range.end()});
  }

  /// Rounding keeps order, so no point in a box comes out nearer than the box.
  static void search(std::span<const Node> range, Point from, float enough, Neighbour& nearest) {
    if (range.empty() || nearest.squared <= enough) return;
    const std::size_t middle = range.size() / 2;
    const Node& root = range[middle];
    const Point rim{std::clamp(from[0], root.low[0], root.high[0]),
                    std::clamp(from[1], root.low[1], root.high[1])};
    if (squared(from, rim) >= nearest.squared) return;
    if (const float to_root = squared(from, root.point); to_root < nearest.squared)
      nearest = {root.point, to_root};

    std::array halves{range.first(middle), range.subspan(middle + 1)};
    if (from[root.axis] > root.point[root.axis]) std::swap(halves[0], halves[1]);
    for (const std::span<const Node> half : halves) search(half, from, enough, nearest);
  }

  std::vector<Node> nodes_;
};

}  // namespace gpuduel
