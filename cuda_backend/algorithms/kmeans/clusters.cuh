// The points, centres and labels as a kernel sees them, with the contract's arithmetic.
#pragma once

#include <cstdint>

#include <gpuduel/cuda.cuh>

#include "algorithms/kmeans/clustering.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans {

/// Each restart that is running has a slot, which is its blocks' `blockIdx.y`.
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

  /// To the mean of `size` fixed-point coordinates. An empty cluster keeps its centre.
  __device__ void move_centre(Index which, int column, std::int64_t sum, std::int64_t size) const {
    if (size == 0) return;
    const double mean = static_cast<double>(sum) / static_cast<double>(size);
    centre(which, column) = static_cast<float>(mean) / fixed_scales[column];
  }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans
