// A k-d tree (Bentley, 1975), to check sets on which trying every pair would take minutes.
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
  explicit PointTree(const Array<float>& points) : nodes_(points.size() / 2) {
    for (Index i = 0; i < std::ssize(nodes_); ++i) nodes_[i].point = {points[2 * i], points[2 * i + 1]};
    arrange(nodes_);
  }

  /// The greatest squared distance from one of `points` to the nearest in the tree.
  float farthest_of(const Array<float>& points) const {
    float farthest = 0;
    for (Index i = 0; i < points.size(); i += 2) {
      float nearest = 1;
      search(nodes_, {points[i], points[i + 1]}, farthest, nearest);
      farthest = std::max(farthest, nearest);
    }
    return farthest;
  }

 private:
  using Point = std::array<float, 2>;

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

  /// Rounding keeps order, so no point in a box comes out nearer than the box. `enough` ends the search.
  static void search(std::span<const Node> range, Point from, float enough, float& nearest) {
    if (range.empty() || nearest <= enough) return;
    const std::size_t middle = range.size() / 2;
    const Node& root = range[middle];
    const Point rim{std::clamp(from[0], root.low[0], root.high[0]),
                    std::clamp(from[1], root.low[1], root.high[1])};
    if (squared(from, rim) >= nearest) return;
    nearest = std::min(nearest, squared(from, root.point));

    std::array halves{range.first(middle), range.subspan(middle + 1)};
    if (from[root.axis] > root.point[root.axis]) std::swap(halves[0], halves[1]);
    for (const std::span<const Node> half : halves) search(half, from, enough, nearest);
  }

  std::vector<Node> nodes_;
};

}  // namespace gpuduel
