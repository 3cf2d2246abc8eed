// Finds the lowest of many functions at each cell of a grid. A warp takes 8 x 8 cells down a BoxTree of the
// functions, the most promising box first, and leaves out each box that can improve none of its cells.
//
// A family of functions gives `least(box, area)`: no function in the box is lower anywhere in the area. It is
// made of the function's own operations, and rounding keeps order, so it needs no safety margin. For one
// function and one place it is the function's value.
#pragma once

#include <algorithm>

#include "primitives/box_tree.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// Squared distances from points. With `is_negated`, the lowest is that of the farthest point.
template <bool is_negated>
struct SquaredDistances {
  static constexpr int dimensions = 2;

  __device__ static float least(const Box<2>& box, const Box<2>& area) {
    const auto gap = [&](int axis) {
      if (is_negated) return fmaxf(box.high[axis] - area.low[axis], area.high[axis] - box.low[axis]);
      return fmaxf(fmaxf(box.low[axis] - area.high[axis], area.low[axis] - box.high[axis]), 0);
    };
    const float squared = gap(0) * gap(0) + gap(1) * gap(1);
    return is_negated ? -squared : squared;
  }
};

/// (a x + b y) + c, for the points (a, b, c).
template <bool is_negated>
struct Planes {
  static constexpr int dimensions = 3;

  __device__ static float least(const Box<3>& box, const Box<2>& area) {
    const auto pick = [](float a, float b) { return is_negated ? fmaxf(a, b) : fminf(a, b); };
    const auto term = [&](int axis) {
      return pick(pick(box.low[axis] * area.low[axis], box.low[axis] * area.high[axis]),
                  pick(box.high[axis] * area.low[axis], box.high[axis] * area.high[axis]));
    };
    const float height = (term(0) + term(1)) + (is_negated ? box.high[2] : box.low[2]);
    return is_negated ? -height : height;
  }
};

/// A value's key above a function's number, so that one comparison also settles ties.
struct Lowest {
  std::uint64_t bits = std::uint64_t{nan_key - 1} << 32;

  __device__ static Lowest of(float value, unsigned label) {
    return {std::uint64_t{ordered_key(value)} << 32 | label};
  }
  __device__ Key key() const { return static_cast<Key>(bits >> 32); }
  __device__ float value() const { return value_of_key<float>(key()); }
};

/// A warp's cells. Each lane has two, one above the other. Those past the grid's edge repeat its last.
class WarpTile {
 public:
  static constexpr int side = 8;
  static constexpr int cells_per_lane = 2;

  static Launch launch_for(Index width, Index height) {
    constexpr int warps = 4;
    return {.blocks = ceil_div(ceil_div(width, side) * ceil_div(height, side), warps),
            .threads = warps * warp_size};
  }

  /// Of the centres of the grid's columns and rows, which rise.
  __device__ WarpTile(Span<const float> xs, Span<const float> ys)
      : width_(static_cast<int>(xs.size)), height_(static_cast<int>(ys.size)) {
    const auto tile = static_cast<unsigned>(thread_index() / warp_size);
    const unsigned across = (width_ + side - 1) / side;
    const auto left = static_cast<int>(tile % across * side);
    const auto top = static_cast<int>(tile / across * side);
    const auto x_of = [&](int column) { return xs[min(column, width_ - 1)]; };
    const auto y_of = [&](int row) { return ys[min(row, height_ - 1)]; };
    area_ = {{x_of(left), y_of(top)}, {x_of(left + side - 1), y_of(top + side - 1)}};
    column_ = left + lane_index() % side;
    first_row_ = top + lane_index() / side * cells_per_lane;
    x_ = x_of(column_);
    for (int cell = 0; cell < cells_per_lane; ++cell) ys_[cell] = y_of(first_row_ + cell);
  }

  __device__ bool has(int cell) const { return column_ < width_ && row(cell) < height_; }
  __device__ int row(int cell) const { return first_row_ + cell; }
  __device__ int column() const { return column_; }

  /// The box around the tile's cell centres.
  __device__ const Box<2>& area() const { return area_; }
  __device__ float2 centre(int cell) const { return {x_, ys_[cell]}; }

  /// The whole warp calls it. Each turn of its loop uses up a box or leaves one.
  template <class Functions>
  __device__ void find_lowest(const BoxNodes<Functions::dimensions>& nodes,
                              Lowest (&best)[cells_per_lane]) const {
    const BoxLevels& levels = nodes.levels;
    // On each level down to the present one, the bound of this lane's child, until that has had its turn.
    Key waiting[BoxLevels::most]{};
    int level = levels.count - 1;
    int first_child = 0;
    const auto bound_of_own_child = [&] {
      const int child = first_child + lane_index();
      if (child >= levels.size(level)) return nan_key;
      return ordered_key(Functions::least(nodes.boxes[levels.starts[level] + child], area_));
    };
    Key own_bound = bound_of_own_child();
    Key worst = Lowest{}.key();

    while (true) {
      const Key least = least_in_warp(own_bound);
      if (least > worst) {
        if (++level == levels.count) return;
        first_child = first_child / warp_size / warp_size * warp_size;
        own_bound = waiting[level];
        continue;
      }
      const int lane = __ffs(__ballot_sync(all_lanes, own_bound == least)) - 1;
      if (lane == lane_index()) own_bound = nan_key;

      const int node = levels.starts[level] + first_child + lane;
      const auto box = nodes.boxes[node];
      const unsigned label = nodes.labels[node];
      bool could_improve = false;
      Key own_worst = 0;
#pragma unroll
      for (int cell = 0; cell < cells_per_lane; ++cell) {
        const Lowest bound = Lowest::of(Functions::least(box, {{x_, ys_[cell]}, {x_, ys_[cell]}}), label);
        could_improve |= bound.bits < best[cell].bits;
        if (level == 0) best[cell].bits = std::min(best[cell].bits, bound.bits);
        own_worst = max(own_worst, best[cell].key());
      }
      if (level == 0) {
        worst = ~least_in_warp(~own_worst);
      } else if (__any_sync(all_lanes, could_improve)) {
        waiting[level--] = own_bound;
        first_child = (first_child + lane) * warp_size;
        own_bound = bound_of_own_child();
      }
    }
  }

 private:
  int width_;
  int height_;
  Box<2> area_;
  int column_;
  int first_row_;
  float x_;
  float ys_[cells_per_lane];
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
