// k-means++ starts and the inertia. Both come from one tournament over the points' squared distances.
#pragma once

#include <gpuduel/cuda.cuh>

#include "algorithms/kmeans/clustering.hpp"
#include "numerics/philox.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans {

/// What every kernel sees. Launches have a row of blocks for each slot.
struct Clusters : ClusterLayout {
  Span<const float> coordinates;
  /// How far apart two points lie in `coordinates`, and two columns of one point.
  int point_step;
  Index column_step;
  Span<const float> fixed_scales;
  Span<float> centres;
  Span<std::int32_t> labels;
  /// For each slot, the last step in which a label changed.
  Span<std::int32_t> last_moves;

  __device__ float coordinate(Index point, int column) const {
    return coordinates[point * point_step + column * column_step];
  }
  __device__ float& centre(Index which, int column) const {
    return centres[centre_at(blockIdx.y, which, column)];
  }
  __device__ std::int32_t& label(Index point) const { return labels[label_at(blockIdx.y, point)]; }

  __device__ float squared_distance(Index point, int which) const {
    float sum = 0;
#pragma unroll 8
    for (int column = 0; column < columns; ++column) {
      const float offset = coordinate(point, column) - centre(which, column);
      sum += offset * offset;
    }
    return sum;
  }

  /// Sums of these are exact, so their order does not matter.
  __device__ std::int64_t fixed_point(Index point, int column) const {
    return __float2ll_rn(coordinate(point, column) * fixed_scales[column]);
  }

  __device__ void move_centre(Index which, int column, std::int64_t sum, std::int64_t size) const {
    if (size == 0) return;
    const double mean = static_cast<double>(sum) / static_cast<double>(size);
    centre(which, column) = static_cast<float>(mean) / fixed_scales[column];
  }
};

/// Some points' total weight, and one of them, drawn by weight.
struct alignas(8) Entry {
  float weight;
  std::uint32_t point;
};

inline constexpr int entries_per_round = 16;

/// For the first centre all points weigh the same.
__global__ void weigh_for_start(Clusters all, int centre, Span<Entry> entries) {
  const Index point = thread_index();
  if (point >= all.points) return;
  Entry& entry = entries[blockIdx.y * all.points + point];
  float weight = centre == 0 ? 1 : all.squared_distance(point, centre - 1);
  if (centre > 1) weight = fminf(weight, entry.weight);
  entry = {weight, static_cast<std::uint32_t>(point)};
}

__global__ void weigh_for_inertia(Clusters all, Span<Entry> entries) {
  const Index point = thread_index();
  if (point < all.points)
    entries[blockIdx.y * all.points + point] = {all.squared_distance(point, all.label(point)), 0};
}

/// Four levels of reduce's tree. Each sum keeps one of its halves' points, in proportion to their weights.
__global__ void play_round(Span<const Entry> from, Span<Entry> to, RandomWords counter, std::uint64_t seed) {
  const Index count = from.size / gridDim.y;
  const Index first = thread_index() * entries_per_round;
  if (first >= count) return;
  Entry entries[entries_per_round];
#pragma unroll
  for (int i = 0; i < entries_per_round; ++i)
    entries[i] = first + i < count ? from[blockIdx.y * count + first + i] : Entry{};

  counter[2] += blockIdx.y;
  const RandomWords words = philox(counter, seed);
#pragma unroll
  for (int level = 0; level < 4; ++level) {
#pragma unroll
    for (int left = 0; left < entries_per_round; left += 2 << level) {
      const Entry right = entries[left + (1 << level)];
      entries[left].weight += right.weight;
      if (fraction_of(words[level]) * entries[left].weight < right.weight) entries[left].point = right.point;
    }
  }
  to[blockIdx.y * (to.size / gridDim.y) + thread_index()] = entries[0];
}

__global__ void place_centre(Clusters all, int centre, Span<const Entry> winners) {
  const auto column = static_cast<int>(threadIdx.x);
  all.centre(centre, column) = all.coordinate(winners[blockIdx.y].point, column);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans
