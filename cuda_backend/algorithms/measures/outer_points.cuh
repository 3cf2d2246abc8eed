// Drops points inside the hull. A point is covered in an orthant if another lies at least as far that way
// along every axis. That one's projection on a direction into the orthant, and its distance from a centre in
// the opposite one, are at least as large. They stay so when rounded, so a point that is covered in every
// orthant can go without changing a bit.
//
// To find covers quickly, one axis is taken as upright and the box is cut into columns along it. A column's
// roof in an orthant is the farthest height of any witness in the columns that lie strictly beyond it.
#pragma once

#include <cstdint>

#include "geometry/two_sets.hpp"
#include "primitives/block_scan.cuh"
#include "primitives/point_arithmetic.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::measures {

inline constexpr int column_count = warp_size * warp_size;

/// Any points make sound roofs, and more of them make higher ones.
inline constexpr int witness_count = 16384;

inline constexpr int keeping_threads = 256;

template <class Point>
__device__ float coordinate(Point point, int axis) {
  if constexpr (has_z<Point>) {
    if (axis == 2) return point.z;
  }
  return axis == 0 ? point.x : point.y;
}

/// Bit `axis` of an orthant's number is set if it leads to larger coordinates.
__device__ inline bool rises(int orthant, int axis) { return (orthant >> axis & 1) != 0; }

template <class Point>
struct Columns {
  static constexpr int dimensions = has_z<Point> ? 3 : 2;
  static constexpr int orthants = 1 << dimensions;
  static constexpr int side = has_z<Point> ? warp_size : column_count;

  /// As winning keys: the farther, the lower.
  struct alignas(16) Roofs {
    Key in_orthant[orthants];
  };

  float4 corner;
  float4 per_unit;
  /// `column_count` of them for each upright axis.
  Span<Roofs> roofs;

  __device__ int column_of(Point point, int upright) const {
    int column = 0;
    for (int axis = 0; axis < dimensions; ++axis) {
      const float place = (coordinate(point, axis) - coordinate(corner, axis)) * coordinate(per_unit, axis);
      if (axis != upright) column = column * side + min(max(static_cast<int>(place), 0), side - 1);
    }
    return column;
  }

  /// An exclusive or with this renumbers the columns, so that those beyond a column come before it.
  static __device__ int mirror_for(int orthant, int upright) {
    int mirror = 0;
    for (int axis = 0; axis < dimensions; ++axis) {
      if (axis != upright) mirror = mirror * side + (rises(orthant, axis) ? side - 1 : 0);
    }
    return mirror;
  }

  __device__ bool covers(Point point) const {
    constexpr int everywhere = (1 << orthants) - 1;
    int covered = 0;
#pragma unroll
    for (int upright = 0; upright < dimensions; ++upright) {
      const Roofs own = roofs[upright * column_count + column_of(point, upright)];
#pragma unroll
      for (int orthant = 0; orthant < orthants; ++orthant) {
        const Key height = winning_key(coordinate(point, upright), rises(orthant, upright));
        if (own.in_orthant[orthant] <= height) covered |= 1 << orthant;
      }
      if (covered == everywhere) return true;
    }
    return false;
  }
};

/// A block for each orthant and upright axis, and a thread for each column.
template <class Point>
__global__ void __launch_bounds__(column_count)
    find_roofs(Span<const Point> points, Columns<Point> columns, Span<std::uint32_t> kept_count) {
  const int orthant = blockIdx.x;
  const int upright = blockIdx.y;
  const int mirror = Columns<Point>::mirror_for(orthant, upright);
  const Best<float> farthest{.largest = rises(orthant, upright)};
  int own = threadIdx.x;
  if (orthant == 0 && upright == 0 && own == 0) kept_count[0] = 0;

  __shared__ Key tops[column_count];
  tops[own] = farthest.identity;
  __syncthreads();
#pragma unroll 8
  for (int turn = 0; turn < witness_count / column_count; ++turn) {
    // Steps of the golden ratio, since every nth point of a raster may be a single column.
    const std::uint32_t fraction = (turn * column_count + threadIdx.x) * 0x9e3779b9U;
    const Point witness = points[fraction * points.size >> 32];
    atomicMin(&tops[columns.column_of(witness, upright) ^ mirror],
              farthest.lift(coordinate(witness, upright)));
  }
  __syncthreads();

  Key roof = tops[own];
  if constexpr (has_z<Point>) {  // Each warp scans a row of the square, and then a row of its transpose.
    tops[own] = exclusive_scan_warp(farthest, roof).before;
    __syncthreads();
    own = lane_index() * warp_size + warp_index();
    roof = exclusive_scan_warp(farthest, tops[own]).before;
  } else {
    roof = exclusive_scan_block<column_count>(farthest, roof).before;
  }
  columns.roofs[upright * column_count + (own ^ mirror)].in_orthant[orthant] = roof;
}

/// Their order does not matter, so each block takes its room with one atomic.
template <class Point>
__global__ void keep_uncovered(Span<const Point> points, Columns<Point> columns, Span<Point> kept,
                               Span<std::uint32_t> kept_count) {
  const Point point = points[std::min(thread_index(), points.size - 1)];
  const bool stays = thread_index() < points.size && !columns.covers(point);
  const auto [before, total] = exclusive_scan_block<keeping_threads>(Add<std::uint32_t>{}, stays ? 1U : 0U);
  __shared__ std::uint32_t start;
  if (threadIdx.x == 0 && total > 0) start = atomicAdd(&kept_count[0], total);
  __syncthreads();
  if (stays) kept[start + before] = point;
}

class OuterPoints {
 public:
  /// Fewer points are evaluated sooner than they are sifted, and more would overflow the indices.
  static bool suits(Index points) { return points >= 8192 && points < Index{1} << 31; }

  OuterPoints(Workspace& gpu, Index points, int dimensions)
      : gpu_(gpu),
        dimensions_(dimensions),
        roofs_(gpu.scratch<Key>("roofs", {(dimensions * column_count) << dimensions})),
        kept_(gpu.scratch<float>("outer points", {words_of_point(dimensions) * points})),
        kept_count_(gpu.scratch<std::uint32_t>("number of outer points", {1})) {}

  /// Lists the uncovered ones of `count` points from `first` on, at the same place of kept(), and counts
  /// them.
  Index sift(Span<const float> points, Index first, Index count, const Box3& box) const {
    dimensions_ == 3 ? launch(points.as<float4>(), first, count, box)
                     : launch(points.as<float2>(), first, count, box);
    return gpu_.read(kept_count_.span()).front();
  }

  Span<const float> kept() const { return kept_; }

 private:
  template <class Point>
  void launch(Span<const Point> points, Index first, Index count, const Box3& box) const {
    using Cut = Columns<Point>;
    const auto as_floats = [](Point3 point) { return make_float4(point.x, point.y, point.z, 0); };
    const Cut columns{as_floats(box.low), as_floats(cells_per_unit(Cut::side, box)),
                      roofs_.span().as<typename Cut::Roofs>()};
    const auto set = points.subspan(first, count);
    gpu_.launch<find_roofs<Point>>({.blocks = {Cut::orthants, Cut::dimensions}, .threads = column_count}, set,
                                   columns, kept_count_);
    gpu_.launch<keep_uncovered<Point>>(
        {.blocks = ceil_div(count, keeping_threads), .threads = keeping_threads}, set, columns,
        kept_.span().as<Point>().subspan(first, count), kept_count_);
  }

  Workspace& gpu_;
  int dimensions_;
  Buffer<Key> roofs_;
  Buffer<float> kept_;
  Buffer<std::uint32_t> kept_count_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::measures
