// What the CUDA variants share: everything but Lloyd's two steps.
#pragma once

#include <algorithm>
#include <vector>

#include <gpuduel/algorithms/kmeans.hpp>

#include "algorithms/kmeans/clusters.cuh"
#include "algorithms/kmeans/starts.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans {

/// Whether a column's values lie together in memory, or a point's.
enum class Storage { structure_of_arrays, array_of_structures };

inline Array<float> point_by_point(const Array<float>& by_columns, const ClusterLayout& layout) {
  std::vector<float> values(by_columns.size());
  for (Index point = 0; point < layout.points; ++point) {
    for (Index column = 0; column < layout.columns; ++column)
      values[point * layout.columns + column] = by_columns[layout.point_at(point, column)];
  }
  return values;
}

class KMeansJob : public LloydJob {
 public:
  KMeansJob(Workspace& gpu, const Input& shapes)
      : LloydJob(shapes),
        gpu_(gpu),
        points_(gpu.input<float>("points", {layout_.columns * layout_.point_stride})),
        given_(gpu.input<float>("given centres", {layout_.columns * layout_.centre_stride})),
        scales_(gpu.input<float>("fixed-point scales", {layout_.columns})),
        centres_(gpu.scratch<float>("centres of each restart", {layout_.slots * given_.size()})),
        labels_(gpu.scratch<std::int32_t>("labels of each restart", {layout_.label_at(layout_.slots, 0)})),
        last_moves_(gpu.scratch<std::int32_t>("last moves", {layout_.slots})),
        kept_labels_(gpu.output<std::int32_t>("labels", {layout_.points})),
        kept_centres_(gpu.output<float>("centres", given_.shape())) {
    Index count = layout_.points;
    levels_.push_back(gpu.scratch<Entry>("weights", {layout_.slots * count}));
    while (count > 1) {
      count = ceil_div(count, entries_per_sum);
      levels_.push_back(gpu.scratch<Entry>("sums of weights", {layout_.slots * count}));
    }
  }

  /// Call it before the first upload.
  void store_points_as(Storage storage) { by_points_ = storage == Storage::array_of_structures; }

 protected:
  Clusters clusters() const {
    const int point_step = by_points_ ? layout_.columns : 1;
    const Index column_step = by_points_ ? 1 : layout_.point_stride;
    return {layout_, points_, point_step, column_step, scales_, centres_, labels_, last_moves_};
  }

  /// `count` threads for each slot.
  Launch for_each(Index count) const {
    const Index threads = std::min<Index>(round_up(count, warp_size), 256);
    return {.blocks = {ceil_div(count, threads), layout_.slots}, .threads = threads};
  }

  bool any_moved_in(int step) { return std::ranges::max(gpu_.read(last_moves_.span())) == step; }

  void start() override {
    gpu_.fill_bytes(centres_.span());
    gpu_.copy(centres_.span(), given_);
    gpu_.fill_bytes(labels_.span(), 0xff);
    gpu_.fill_bytes(last_moves_.span());
  }

  Workspace& gpu_;

 private:
  void send(const ConditionedPoints& conditioned) final {
    points_.upload(by_points_ ? point_by_point(conditioned.points, layout_) : conditioned.points);
    given_.upload(conditioned.given_centres);
    scales_.upload(conditioned.fixed_scales);
  }

  void sum_weights_and_draw(std::uint32_t first_restart, std::uint32_t centre) {
    for (std::uint32_t level = 0; level + 1 < levels_.size(); ++level) {
      gpu_.launch<sum_and_draw>(for_each(levels_[level + 1].size() / layout_.slots), levels_[level],
                                levels_[level + 1], RandomWords{level, centre, first_restart, 0}, seed_);
    }
  }

  void draw_centre(int first_restart, int centre) final {
    gpu_.launch<weigh_for_start>(for_each(layout_.points), clusters(), centre, levels_.front());
    sum_weights_and_draw(first_restart, centre);
    gpu_.launch<place_centre>({.blocks = {1, layout_.slots}, .threads = layout_.columns}, clusters(), centre,
                              levels_.back());
  }

  std::vector<Score> scores() final {
    gpu_.launch<weigh_for_inertia>(for_each(layout_.points), clusters(), levels_.front());
    sum_weights_and_draw(0, 0);
    const std::vector<Entry> totals = gpu_.read(levels_.back().span());
    std::vector<Score> found;
    for (const int last_move : gpu_.read(last_moves_.span()))
      found.push_back({.inertia = totals[found.size()].weight, .last_move = last_move});
    return found;
  }

  void keep(int slot) final {
    gpu_.copy(kept_labels_.span(), labels_.span().subspan(layout_.label_at(slot, 0), layout_.points));
    gpu_.copy(kept_centres_.span(), centres_.span().subspan(layout_.centre_at(slot, 0, 0), given_.size()));
  }

  Array<std::int32_t> kept_labels() const final { return kept_labels_.download(); }
  Array<float> kept_centres() const final { return kept_centres_.download(); }

  bool by_points_ = false;
  Buffer<float> points_;
  Buffer<float> given_;
  Buffer<float> scales_;
  Buffer<float> centres_;
  Buffer<std::int32_t> labels_;
  Buffer<std::int32_t> last_moves_;
  Buffer<std::int32_t> kept_labels_;
  Buffer<float> kept_centres_;
  std::vector<Buffer<Entry>> levels_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans
