// The reference's k-d tree (Bentley, 1975). It finds the bits that trying every pair would, and no GPU
// variant uses one.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include <gpuduel/array.hpp>

#include "geometry/space.hpp"

namespace gpuduel {

/// Points are given as words_of_point floats each, and lie less than 1 apart.
template <int dimensions>
class PointTree {
 public:
  using Point = std::array<float, dimensions>;

  explicit PointTree(const Array<float>& points) : nodes_(points.size() / words) {
    for (Index i = 0; i < std::ssize(nodes_); ++i) nodes_[i].point = point_at(points, words * i);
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
    const Point first = point_at(points, 0);
    Pair farthest{first, nearest_to(first)};
    // Coarse passes find a long distance early, whatever the points' order, and that cuts most searches
    // short.
    for (const Index stride : {4096, 64, 1}) {
      for (Index i = 0; i < points.size(); i += words * stride) {
        const Point from = point_at(points, i);
        const Neighbour nearest = nearest_to(from, farthest.nearest.squared);
        if (nearest.squared > farthest.nearest.squared) farthest = {from, nearest};
      }
    }
    return farthest;
  }

 private:
  static constexpr int words = words_of_point(dimensions);

  /// The middle one of a range is its root, and knows the box around all of it.
  struct Node {
    Point point;
    Point low;
    Point high;
    int axis;
  };

  static Point point_at(const Array<float>& points, Index first) {
    Point point{};
    std::copy_n(points.begin() + first, dimensions, point.begin());
    return point;
  }

  static float squared(Point a, Point b) {
    const auto along = [&](int axis) { return (a[axis] - b[axis]) * (a[axis] - b[axis]); };
    float sum = along(0) + along(1);
    if constexpr (dimensions == 3) sum += along(2);
    return sum;
  }

  static void arrange(std::span<Node> range) {
    if (range.empty()) return;
    Point low = range.front().point;
    Point high = low;
    for (const Node& node : range) {
      for (int i = 0; i < dimensions; ++i) {
        low[i] = std::min(low[i], node.point[i]);
        high[i] = std::max(high[i], node.point[i]);
      }
    }
    int axis = 0;
    for (int i = 1; i < dimensions; ++i) axis = high[i] - low[i] > high[axis] - low[axis] ? i : axis;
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
    Point rim = from;
    for (int i = 0; i < dimensions; ++i) rim[i] = std::clamp(from[i], root.low[i], root.high[i]);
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
