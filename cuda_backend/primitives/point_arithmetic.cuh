// A point is a float2, or in 3D a float4 whose w is unused. common/geometry/space.hpp has words_of_point.
#pragma once

#include <type_traits>

#include <gpuduel/cuda.cuh>

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

template <class Point>
inline constexpr bool has_z = std::is_same_v<Point, float4>;

/// With the bits of the CPU reference.
template <class Point>
__device__ float squared_distance(Point a, Point b) {
  float sum = (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
  if constexpr (has_z<Point>) sum += (a.z - b.z) * (a.z - b.z);
  return sum;
}

/// Fused, so only for results that are held to a bound.
template <class Point>
__device__ float dot_product(Point a, Point b) {
  float sum = fmaf(a.x, b.x, a.y * b.y);
  if constexpr (has_z<Point>) sum = fmaf(a.z, b.z, sum);
  return sum;
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
