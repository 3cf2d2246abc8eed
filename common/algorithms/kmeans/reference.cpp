#include "algorithms/kmeans/reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include <gpuduel/reference.hpp>

#include "algorithms/kmeans/clustering.hpp"
#include "numerics/philox.hpp"

namespace gpuduel {
namespace {

/// Adds the weights by reduce's tree. Each sum keeps one of its halves' points, in proportion to their
/// weights, so the root holds the total and a point drawn by weight. A level needs only one random number.
std::pair<float, Index> sum_and_draw(std::vector<float> weights, std::uint64_t seed, std::uint32_t restart,
                                     std::uint32_t centre) {
  std::vector<Index> drawn(weights.size());
  std::iota(drawn.begin(), drawn.end(), 0);
  std::uint32_t level = 0;
  for (Index count = std::ssize(weights); count > 1; count = ceil_div(count, 2), ++level) {
    const float fraction = fraction_of(philox({level / 4, centre, restart, 0}, seed)[level % 4]);
    for (Index left = 0; left < count; left += 2) {
      const float right = left + 1 < count ? weights[left + 1] : 0;
      weights[left / 2] = weights[left] + right;
      drawn[left / 2] = drawn[fraction * weights[left / 2] < right ? left + 1 : left];
    }
  }
  return {weights[0], drawn[0]};
}

/// One run of Lloyd's algorithm.
struct Restart {
  Restart(const ClusterLayout& sizes, const ConditionedPoints& conditioned)
      : layout(sizes),
        data(conditioned),
        centres(data.given_centres.to_vector()),
        labels(layout.points),
        squared(layout.points, 1) {}

  /// Gives each point the nearest of these centres, if that is nearer than its own. Centre 0 begins afresh.
  void try_centres(int first_centre, int end_centre) {
    constexpr Index run = 256;
    parallel_for(layout.points, Index{3} * (end_centre - first_centre) * layout.columns,
                 [&](Index begin, Index end) {
                   for (Index first = begin; first < end; first += run) {
                     for (int centre = first_centre; centre < end_centre; ++centre)
                       try_centre<run>(centre, first, std::min(run, end - first));
                   }
                 });
  }

  template <Index most>
  void try_centre(int centre, Index first, Index count) {
    std::array<float, most> sums{};
    for (int column = 0; column < layout.columns; ++column) {
      const float* const xs = &data.points[layout.point_at(first, column)];
      const float at = centres[layout.centre_at(0, centre, column)];
      for (Index i = 0; i < count; ++i) sums[i] += (xs[i] - at) * (xs[i] - at);
    }
    for (Index i = 0; i < count; ++i) {
      if (centre > 0 && sums[i] >= squared[first + i]) continue;
      squared[first + i] = sums[i];
      labels[first + i] = centre;
    }
  }

  void draw_starts(std::uint64_t seed, int restart) {
    for (int centre = 0; centre < layout.k; ++centre) {
      if (centre > 0) try_centres(centre - 1, centre);
      const Index point = sum_and_draw(squared, seed, restart, centre).second;
      for (int column = 0; column < layout.columns; ++column)
        centres[layout.centre_at(0, centre, column)] = data.points[layout.point_at(point, column)];
    }
  }

  void move_centres() {
    std::vector<Index> sizes(layout.k);
    for (const std::int32_t label : labels) ++sizes[label];
    parallel_for(layout.columns, 8 * layout.points, [&](Index begin, Index end) {
      for (Index column = begin; column < end; ++column) move_column(column, sizes);
    });
  }

  void move_column(Index column, const std::vector<Index>& sizes) {
    const float scale = data.fixed_scales[column];
    std::vector<std::int64_t> sums(layout.k);
    for (Index point = 0; point < layout.points; ++point)
      sums[labels[point]] += std::llrint(data.points[layout.point_at(point, column)] * scale);
    for (int centre = 0; centre < layout.k; ++centre) {
      if (sizes[centre] == 0) continue;
      const double mean = static_cast<double>(sums[centre]) / static_cast<double>(sizes[centre]);
      centres[layout.centre_at(0, centre, column)] = static_cast<float>(mean) / scale;
    }
  }

  /// Returns how many times the centres moved.
  int iterate(int most_steps) {
    try_centres(0, layout.k);
    int steps = 0;
    for (std::vector<std::int32_t> before; steps < most_steps && labels != before; ++steps) {
      before = labels;
      move_centres();
      try_centres(0, layout.k);
    }
    return steps;
  }

  const ClusterLayout& layout;
  const ConditionedPoints& data;
  std::vector<float> centres;
  std::vector<std::int32_t> labels;
  std::vector<float> squared;
};

}  // namespace

KMeans::Output cluster_on_cpu(const KMeans::Input& input) {
  const ClusterLayout layout(input);
  const ConditionedPoints data(input);
  KMeans::Output best;
  float least = std::numeric_limits<float>::infinity();
  for (int restart = 0; restart < layout.restarts; ++restart) {
    Restart run(layout, data);
    if (input.init.size() == 0) run.draw_starts(input.seed, restart);
    const int steps = run.iterate(input.iterations);
    const float inertia = sum_and_draw(run.squared, 0, 0, 0).first;
    if (inertia >= least) continue;
    least = inertia;
    best = data.frame.restore(layout, run.labels, run.centres, inertia, steps);
  }
  return best;
}

}  // namespace gpuduel
