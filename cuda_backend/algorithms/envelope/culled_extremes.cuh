// The lower and upper envelopes of many functions: sorts them into a tree of boxes, of which each cell meets
// only a few.
#pragma once

#include <algorithm>

#include "algorithms/envelope/families.cuh"
#include "algorithms/envelope/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope {

template <Family family>
__global__ void fill_by_tree(Span<const float> xs, Span<const float> ys,
                             const __grid_constant__ BoxNodes<dimensions_of(family)> functions, Side side,
                             float unscale, Grid<float> field) {
  const WarpTile tile(xs, ys);
  Lowest lower[WarpTile::cells_per_lane];
  Lowest negated_upper[WarpTile::cells_per_lane];
  if (side != Side::upper) tile.find_lowest<FunctionsOf<family>>(functions, lower);
  if (side != Side::lower) tile.find_lowest<FunctionsOf<family, true>>(functions, negated_upper);

#pragma unroll
  for (int cell = 0; cell < WarpTile::cells_per_lane; ++cell) {
    if (!tile.has(cell)) continue;
    const float least = side == Side::upper ? 0 : shown(family, lower[cell].value(), unscale);
    // Subtracting from 0 makes no -0, as negating would.
    field(tile.row(cell), tile.column()) =
        side == Side::lower ? least : shown(family, 0 - negated_upper[cell].value(), unscale) - least;
  }
}

template <Family family>
class CulledExtremes final : public FieldJob {
 public:
  CulledExtremes(Workspace& gpu, const Input& shapes)
      : FieldJob(gpu, shapes),
        bounds_(gpu.scratch<KeyBox<dimensions>>("box of all", {1})),
        codes_(gpu.scratch<unsigned>("codes", {shapes.functions.rows()})),
        tree_(gpu, codes_.size()) {}

 private:
  static constexpr int dimensions = dimensions_of(family);

  void fill_field() override {
    const PointList<dimensions> points{functions_, words_of(family)};
    const Launch striding{
        .blocks = std::min(ceil_div(codes_.size(), 1024), Index{4} * gpu_.multiprocessors()), .threads = 256};
    gpu_.fill_bytes(bounds_.span(), 0xff);
    gpu_.launch<bound_points<dimensions>>(striding, points, codes_.size(), bounds_);
    gpu_.launch<encode_points<dimensions>>(striding, points, bounds_, codes_);
    const BoxNodes<dimensions> nodes = tree_.build(points, codes_);
    gpu_.launch<fill_by_tree<family>>(WarpTile::launch_for(xs_.size(), ys_.size()), xs_, ys_, nodes, side_,
                                      unscale_, field_);
  }

  Buffer<KeyBox<dimensions>> bounds_;
  Buffer<unsigned> codes_;
  BoxTree<dimensions> tree_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope
