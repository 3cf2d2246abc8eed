// A variant is one direction, from `points` to `targets`. The job runs it both ways.
#pragma once

#include <gpuduel/algorithms/hausdorff.hpp>
#include <gpuduel/cuda.cuh>

#include "geometry/two_sets.hpp"
#include "primitives/point_arithmetic.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::hausdorff {

/// Every squared distance is below this.
inline constexpr float beyond_reach = 1;

inline Buffer<float> point_list(Workspace& gpu, const char* name, const AnyArray& points) {
  return gpu.input<float>(name, {words_of_point(points.columns()) * points.rows()});
}

template <class Direction>
using HausdorffJob = BothWays<Workspace, point_list, Direction>;

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::hausdorff
