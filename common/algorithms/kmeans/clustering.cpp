#include "algorithms/kmeans/clustering.hpp"

#include <algorithm>
#include <cmath>

#include <gpuduel/reference.hpp>

#include "algorithms/kmeans/columns.hpp"
#include "core/blank_array.hpp"

namespace gpuduel {
namespace {

int clusters_of(const KMeans::Input& shapes) {
  return shapes.init.size() > 0 ? static_cast<int>(shapes.init.rows()) : shapes.k.value_or(8);
}

/// Even batches, of about a million values at most.
int slots_for(int restarts, Index values_per_slot) {
  const Index most = std::clamp<Index>((Index{1} << 20) / values_per_slot, 1, 1024);
  return static_cast<int>(ceil_div(restarts, ceil_div(restarts, most)));
}

/// Takes a column's values into the frame.
auto placer_of(const ClusterFrame& frame, Index column) {
  // The inverse of a power of two is exact.
  return [median = frame.medians[column], scale = 1 / frame.unscale](double value) {
    return static_cast<float>((value - median) * scale);
  };
}

Array<float> by_columns(const Array<double>& table, const ClusterFrame& frame, Index stride) {
  const Index columns = std::ssize(frame.medians);
  const Index rows = table.size() / columns;
  const BlankArray placed(ElementType::f32, {element_count({columns, stride})});
  const std::span<float> values = placed.values<float>();
  // A block of rows stays in the cache while each column takes its part.
  constexpr Index block = 256;
  parallel_for(ceil_div(stride, block), 8 * block * columns, [&](Index begin, Index end) {
    for (Index first = begin * block; first < end * block; first += block) {
      for (Index column = 0; column < columns; ++column) {
        const auto in_frame = placer_of(frame, column);
        for (Index row = first; row < std::min(first + block, stride); ++row)
          values[column * stride + row] = row < rows ? in_frame(table[row * columns + column]) : 0;
      }
    }
  });
  return placed.filled().as<float>();
}

/// The largest at which `count` values up to `largest` stay below 2^63, and whose inverse is a normal float.
float fixed_scale_of(float largest, Index count) {
  if (largest == 0) return 1;
  return std::ldexp(1.0F, std::min(62 - std::ilogb(static_cast<double>(count) * largest), 126));
}

}  // namespace

ClusterLayout::ClusterLayout(const KMeans::Input& shapes)
    : points(shapes.points.rows()),
      point_stride(round_up(points, 4)),
      columns(static_cast<int>(shapes.points.columns())),
      k(clusters_of(shapes)),
      centre_stride(round_up(k, centre_padding)),
      restarts(shapes.init.size() > 0 ? 1 : shapes.restarts),
      slots(slots_for(restarts, point_stride + 2 * centre_stride * columns)) {}

Index ClusterLayout::lanes() const {
  const Index wanted = (Index{1} << 18) / (Index{slots} * k * columns);
  return std::clamp<Index>(wanted, 1, std::min<Index>(ceil_div(points, 128), 1024));
}

KMeans::Output ClusterFrame::restore(const ClusterLayout& layout, const Array<std::int32_t>& labels,
                                     const Array<float>& centres, float inertia, int iterations) const {
  const FloatMode same_everywhere(Subnormals::flush);
  std::vector<double> rows;
  for (int centre = 0; centre < layout.k; ++centre) {
    for (int column = 0; column < layout.columns; ++column)
      rows.push_back(centres[layout.centre_at(0, centre, column)] * unscale + medians[column]);
  }
  return {.labels = labels.first(layout.points).as<std::int32_t>(),
          .centres = {{layout.k, layout.columns}, std::move(rows)},
          .inertia = inertia * unscale * unscale,
          .iterations = iterations};
}

ConditionedPoints::ConditionedPoints(const KMeans::Input& input) {
  const FloatMode same_everywhere(Subnormals::flush);
  const ClusterLayout layout(input);
  const auto [medians, ranges] = column_statistics(input.points);
  frame.medians = medians;
  double reach = 0;
  for (const std::vector<ColumnRange>& table : {ranges, column_ranges(input.init)}) {
    for (Index column = 0; column < std::ssize(table); ++column)
      reach = std::max(reach, table[column].reach_from(frame.medians[column]));
  }
  if (reach > 0) frame.unscale = std::ldexp(1.0, std::ilogb(reach) - 39);

  points = by_columns(input.points, frame, layout.point_stride);
  given_centres = by_columns(input.init, frame, layout.centre_stride);
  std::vector<float> scales(layout.columns);
  for (int column = 0; column < layout.columns; ++column) {
    const auto in_frame = placer_of(frame, column);
    const float largest =
        std::max(std::abs(in_frame(ranges[column].least)), std::abs(in_frame(ranges[column].greatest)));
    scales[column] = fixed_scale_of(largest, layout.points);
  }
  fixed_scales = std::move(scales);
}

LloydJob::LloydJob(const Input& shapes)
    : layout_(shapes),
      seed_(shapes.seed),
      draws_starts_(shapes.init.size() == 0),
      most_steps_(shapes.iterations) {}

void LloydJob::upload(const Input& input) {
  const ConditionedPoints conditioned(input);
  send(conditioned);
  frame_ = conditioned.frame;
}

void LloydJob::compute() {
  for (int first = 0; first < layout_.restarts; first += layout_.slots) {
    start();
    for (int centre = 0; draws_starts_ && centre < layout_.k; ++centre) draw_centre(first, centre);

    // A restart that has settled stays as it is while the others in its batch go on.
    for (int step = 0; assign(step) && step < most_steps_; ++step) move_centres();

    const std::vector<Score> batch = scores();
    const auto used = std::span(batch).first(std::min(layout_.slots, layout_.restarts - first));
    const auto best = std::ranges::min_element(used, {}, &Score::inertia);
    if (first > 0 && best->inertia >= best_.inertia) continue;
    best_ = *best;
    keep(static_cast<int>(best - used.begin()));
  }
}

LloydJob::Output LloydJob::download() {
  return frame_.restore(layout_, kept_labels(), kept_centres(), best_.inertia,
                        std::min(best_.last_move + 1, most_steps_));
}

}  // namespace gpuduel
