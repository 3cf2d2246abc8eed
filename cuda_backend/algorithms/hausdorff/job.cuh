// A variant is one direction, from `points` to `targets`. The job runs it both ways.
#pragma once

#include <gpuduel/algorithms/hausdorff.hpp>
#include <gpuduel/cuda.cuh>

#include "geometry/two_sets.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::hausdorff {

using Points = Span<const float2>;

/// Every squared distance is below this.
inline constexpr float beyond_reach = 1;

__device__ inline float squared_distance(float2 a, float2 b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

inline Buffer<float> point_list(Workspace& gpu, const char* name, const AnyArray& points) {
  return gpu.input<float>(name, {points.size()});
}

template <class Direction>
using HausdorffJob = BothWays<Workspace, point_list, Direction>;

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::hausdorff
