// k-means++ starts and the inertia. Both come from one tree of sums over the points' squared distances.
#pragma once

#include "algorithms/kmeans/clusters.cuh"
#include "numerics/philox.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans {

/// Some points' total weight, and one of them, drawn by weight.
struct alignas(8) Entry {
  float weight;
  std::uint32_t point;
};

inline constexpr int entries_per_sum = 16;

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
__global__ void sum_and_draw(Span<const Entry> from, Span<Entry> to, RandomWords counter,
                             std::uint64_t seed) {
  const Index count = from.size / gridDim.y;
  const Index first = thread_index() * entries_per_sum;
  if (first >= count) return;
  Entry entries[entries_per_sum];
#pragma unroll
  for (int i = 0; i < entries_per_sum; ++i)
    entries[i] = first + i < count ? from[blockIdx.y * count + first + i] : Entry{};

  counter[2] += blockIdx.y;
  const RandomWords words = philox(counter, seed);
#pragma unroll
  for (int level = 0; level < 4; ++level) {
#pragma unroll
    for (int left = 0; left < entries_per_sum; left += 2 << level) {
      const Entry right = entries[left + (1 << level)];
      entries[left].weight += right.weight;
      if (fraction_of(words[level]) * entries[left].weight < right.weight) entries[left].point = right.point;
    }
  }
  to[blockIdx.y * (to.size / gridDim.y) + thread_index()] = entries[0];
}

__global__ void place_centre(Clusters all, int centre, Span<const Entry> roots) {
  const auto column = static_cast<int>(threadIdx.x);
  all.centre(centre, column) = all.coordinate(roots[blockIdx.y].point, column);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans
