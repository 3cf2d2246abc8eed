// A thread's view of its launch.
#pragma once

#include <gpuduel/cuda/span.hpp>

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

inline constexpr int warp_size = 32;
inline constexpr unsigned all_lanes = 0xffffffffU;

/// For one-dimensional launches.
__device__ inline Index thread_index() { return Index{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline Index thread_count() { return Index{gridDim.x} * blockDim.x; }
__device__ inline int lane_index() { return static_cast<int>(threadIdx.x % warp_size); }
__device__ inline int warp_index() { return static_cast<int>(threadIdx.x / warp_size); }

/// The `shared_bytes` that the launch asked for.
template <class T>
__device__ T* dynamic_shared() {
  extern __shared__ float4 dynamic_memory[];
  return reinterpret_cast<T*>(dynamic_memory);
}

/// Call it in every loop that waits for another block.
__device__ inline void pause() { __nanosleep(20); }

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
