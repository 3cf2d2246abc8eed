// Points and centres in the tensor cores' half precision, with a record of what the rounding lost.
#pragma once

#include <cuda_fp16.h>

#include "algorithms/kmeans/filter.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans {

/// Coordinates are below 2^40, and halves below 2^16.
inline constexpr float to_half_range = 0x1p-25F;
/// Tensor cores may treat subnormal halves in any way, so they are given none.
inline constexpr float least_normal_half = 0x1p-14F;

/// Four lanes share a vector. Of every `chunk_columns`, each holds eight neighbours, two to a word.
inline constexpr int chunk_columns = 32;
inline constexpr int most_chunks = 4;
using EightHalves = Four<unsigned>;

__host__ __device__ inline int chunks_of(int columns) {
  return (columns + chunk_columns - 1) / chunk_columns;
}
__device__ inline int first_column(int chunk) { return chunk * chunk_columns + lane_index() % 4 * 8; }

/// Upper bounds: on the length of a vector, rounded or not, and on that of its rounding error.
struct Lengths {
  float whole;
  float lost;

  /// How far rounding both vectors can move their dot product.
  __device__ float product_error(Lengths other) const { return fmaf(lost, other.whole, whole * other.lost); }
};

/// Rounds a lane's part of one vector.
class Rounding {
 public:
  __device__ unsigned pair_of(float first, float second) {
    const unsigned low = half_of(first);
    return low | half_of(second) << 16;
  }

  // All lanes call these two.
  __device__ float squared_length() const { return sum_of_four_lanes(squares_); }

  __device__ Lengths lengths() const {
    // The factor covers the rounding of these sums, and the addend all that underflows.
    const auto root_or_more = [](float sum) { return fmaf(sqrtf(sum), 1 + 0x1p-10F, 0x1p-20F); };
    const float lost = root_or_more(sum_of_four_lanes(lost_squares_));
    return {root_or_more(squared_length()) + lost, lost};
  }

 private:
  __device__ unsigned half_of(float coordinate) {
    const float scaled = coordinate * to_half_range;
    const __half rounded = __float2half_rn(fabsf(scaled) < least_normal_half ? 0.0F : scaled);
    const float lost = scaled - __half2float(rounded);
    squares_ = fmaf(scaled, scaled, squares_);
    lost_squares_ = fmaf(lost, lost, lost_squares_);
    return __half_as_ushort(rounded);
  }

  __device__ static float sum_of_four_lanes(float mine) {
    mine += __shfl_xor_sync(all_lanes, mine, 1);
    return mine + __shfl_xor_sync(all_lanes, mine, 2);
  }

  float squares_ = 0;
  float lost_squares_ = 0;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans
