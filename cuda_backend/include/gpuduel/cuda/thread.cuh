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
#ifdef GPUDUEL_SIMULATED
  return static_cast<T*>(simulator::dynamic_shared_memory());
#else
  extern __shared__ float4 dynamic_memory[];
  return reinterpret_cast<T*>(dynamic_memory);
#endif
}

/// Tells the simulator's checker that the kernel loads parts of `memory` that nothing has written, and
/// discards them. On a GPU it does nothing.
template <class T>
__device__ void may_be_unwritten([[maybe_unused]] const T& memory) {
#ifdef GPUDUEL_INSTRUMENTED
  simulator::excuse_unwritten(&memory, sizeof(T));
#endif
}

/// Call it in every loop that waits for another block.
__device__ inline void pause() { __nanosleep(20); }

/// Stores a number of 4 or 8 bytes that other blocks wait for with `peek`. It is no fence.
template <class T>
__device__ void publish(T& slot, std::type_identity_t<T> value) {
#ifdef GPUDUEL_SIMULATED
  simulator::publish_word(&slot, simulator::to_word(value), sizeof(T));
#else
  *static_cast<volatile T*>(&slot) = value;
#endif
}

/// Loads what another block may have published by now; `pause` before trying again. The simulator shows
/// earlier blocks as only partly done here, so a look-back is tested only if it uses these two.
template <class T>
__device__ T peek(const T& slot) {
#ifdef GPUDUEL_SIMULATED
  return simulator::from_word<T>(simulator::peek_word(&slot, sizeof(T)));
#else
  return *static_cast<const volatile T*>(&slot);
#endif
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
