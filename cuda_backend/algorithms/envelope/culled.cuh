// The lower and upper envelopes of many functions: sorts them into a tree of boxes, of which each cell meets
// only a few.
#pragma once

#include "algorithms/envelope/job.cuh"
#include "primitives/lowest_function.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope {

template <Family family, bool is_negated>
using FunctionsOf =
    std::conditional_t<family == Family::plane, Planes<is_negated>, SquaredDistances<is_negated>>;

template <Family family>
inline constexpr int dimensions_of = FunctionsOf<family, false>::dimensions;

template <Family family>
__global__ void fill_by_tree(Span<const float> xs, Span<const float> ys,
                             BoxNodes<dimensions_of<family>> functions, Side side, float unscale,
                             Grid<float> field) {
  const WarpTile tile(xs, ys);
  Lowest lower[WarpTile::cells_per_lane];
  Lowest negated_upper[WarpTile::cells_per_lane];
  if (side != Side::upper) tile.find_lowest<FunctionsOf<family, false>>(functions, lower);
  if (side != Side::lower) tile.find_lowest<FunctionsOf<family, true>>(functions, negated_upper);

  const auto shown = [&](float value) { return family == Family::distance ? sqrtf(value) * unscale : value; };
  for (int cell = 0; cell < WarpTile::cells_per_lane; ++cell) {
    if (!tile.has(cell)) continue;
    const float least = side == Side::upper ? 0 : shown(lower[cell].value());
    field(tile.row(cell), tile.column()) =
        side == Side::lower ? least : shown(-negated_upper[cell].value()) - least;
  }
}

template <Family family>
class Culled final : public FieldJob {
 public:
  Culled(Workspace& gpu, const Input& shapes) : FieldJob(gpu, shapes), tree_(gpu, shapes.functions.rows()) {}

 private:
  void fill_field() override {
    gpu_.launch<fill_by_tree<family>>(WarpTile::launch_for(xs_.size(), ys_.size()), xs_, ys_,
                                      tree_.build({functions_, words_of(family)}), side_, unscale_, field_);
  }

  BoxTree<dimensions_of<family>> tree_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope
