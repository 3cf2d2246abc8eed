#pragma once

#include <gpuduel/cuda/workspace.hpp>
#include <gpuduel/device.hpp>

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// The kind and the total memory of the device that this thread uses.
inline DeviceInfo current_device() {
#ifdef GPUDUEL_SIMULATED
  constexpr cudaDeviceProp simulated;
  return {.name = simulated.name, .kind = DeviceKind::simulator, .memory_bytes = simulated.totalGlobalMem};
#else
  std::size_t unused = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&unused, &total), "cudaMemGetInfo");
  return {.name = "the GPU", .kind = DeviceKind::gpu, .memory_bytes = static_cast<Index>(total)};
#endif
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
