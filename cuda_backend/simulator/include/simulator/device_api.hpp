// What a program asks about the device and its kernels, and the settings that change nothing here.
#pragma once

#include <cstddef>

#include "launch.hpp"

// NOLINTBEGIN(readability-identifier-naming, modernize-macro-to-enum): CUDA's names, which #if reads

// The last version whose cudaDeviceProp has the fields that textbooks print.
#define CUDART_VERSION 12040
#define CUDA_VERSION 12040

inline namespace simulated_cuda {

// Each attribute, and the field of cudaDeviceProp that answers it.
// clang-format off
#define GPUDUEL_DEVICE_ATTRIBUTES(pair)                                \
  pair(MaxThreadsPerBlock, maxThreadsPerBlock)                         \
  pair(MaxBlockDimX, maxThreadsDim[0])                                 \
  pair(MaxBlockDimY, maxThreadsDim[1])                                 \
  pair(MaxBlockDimZ, maxThreadsDim[2])                                 \
  pair(MaxGridDimX, maxGridSize[0])                                    \
  pair(MaxGridDimY, maxGridSize[1])                                    \
  pair(MaxGridDimZ, maxGridSize[2])                                    \
  pair(MaxSharedMemoryPerBlock, sharedMemPerBlock)                     \
  pair(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin)           \
  pair(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor)   \
  pair(TotalConstantMemory, totalConstMem)                             \
  pair(WarpSize, warpSize)                                             \
  pair(MaxPitch, memPitch)                                             \
  pair(MaxRegistersPerBlock, regsPerBlock)                             \
  pair(MaxRegistersPerMultiprocessor, regsPerMultiprocessor)           \
  pair(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor)         \
  pair(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor)       \
  pair(MultiProcessorCount, multiProcessorCount)                       \
  pair(ComputeCapabilityMajor, major)                                  \
  pair(ComputeCapabilityMinor, minor)                                  \
  pair(ComputeMode, computeMode)                                       \
  pair(ClockRate, clockRate)                                           \
  pair(MemoryClockRate, memoryClockRate)                               \
  pair(GlobalMemoryBusWidth, memoryBusWidth)                           \
  pair(L2CacheSize, l2CacheSize)                                       \
  pair(TextureAlignment, textureAlignment)                             \
  pair(GpuOverlap, deviceOverlap)                                      \
  pair(AsyncEngineCount, asyncEngineCount)                             \
  pair(ConcurrentKernels, concurrentKernels)                           \
  pair(KernelExecTimeout, kernelExecTimeoutEnabled)                    \
  pair(Integrated, integrated)                                         \
  pair(EccEnabled, ECCEnabled)                                         \
  pair(CanMapHostMemory, canMapHostMemory)                             \
  pair(UnifiedAddressing, unifiedAddressing)                           \
  pair(ManagedMemory, managedMemory)                                   \
  pair(ConcurrentManagedAccess, concurrentManagedAccess)               \
  pair(PageableMemoryAccess, pageableMemoryAccess)                     \
  pair(MemoryPoolsSupported, memoryPoolsSupported)                     \
  pair(CooperativeLaunch, cooperativeLaunch)
// clang-format on

#define GPUDUEL_ATTRIBUTE_NAME(name, field) cudaDevAttr##name,
enum cudaDeviceAttr { GPUDUEL_DEVICE_ATTRIBUTES(GPUDUEL_ATTRIBUTE_NAME) };
#undef GPUDUEL_ATTRIBUTE_NAME

enum cudaComputeMode {
  cudaComputeModeDefault,
  cudaComputeModeExclusive,
  cudaComputeModeProhibited,
  cudaComputeModeExclusiveProcess
};
enum cudaFuncCache {
  cudaFuncCachePreferNone,
  cudaFuncCachePreferShared,
  cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual
};
enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };

inline constexpr unsigned cudaDeviceScheduleAuto = 0;
inline constexpr unsigned cudaDeviceScheduleSpin = 1;
inline constexpr unsigned cudaDeviceScheduleYield = 2;
inline constexpr unsigned cudaDeviceScheduleBlockingSync = 4;
inline constexpr unsigned cudaDeviceBlockingSync = 4;
inline constexpr unsigned cudaDeviceMapHost = 8;

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);

inline cudaError_t cudaRuntimeGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}
inline cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }
inline cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) { return cudaGetDevice(device); }
inline cudaError_t cudaDeviceCanAccessPeer(int* can_access, int /*device*/, int peer) {
  *can_access = 0;
  return cudaSetDevice(peer);
}

inline cudaError_t cudaSetDeviceFlags(unsigned) { return cudaSuccess; }
inline cudaError_t cudaDeviceSetLimit(cudaLimit, std::size_t) { return cudaSuccess; }
inline cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) { return cudaSuccess; }
template <class Kernel>
cudaError_t cudaFuncSetCacheConfig(Kernel*, cudaFuncCache) {
  return cudaSuccess;
}

inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
inline cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

/// The simulator has no registers, so no kernel is limited by them.
struct cudaFuncAttributes {
  int maxThreadsPerBlock = cudaDeviceProp{}.maxThreadsPerBlock;
  int numRegs = 0;
  int binaryVersion = 86;
  int ptxVersion = 86;
};

template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Kernel*) {
  *attributes = {};
  return cudaSuccess;
}

/// The largest block that keeps the most threads on a multiprocessor, and the grid that then fills the
/// device.
template <class Kernel, class SharedBytes>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* grid, int* block, Kernel* kernel,
                                                           SharedBytes shared_bytes, int most_threads = 0) {
  constexpr cudaDeviceProp device;
  if (most_threads <= 0 || most_threads > device.maxThreadsPerBlock) most_threads = device.maxThreadsPerBlock;
  *grid = *block = 0;
  for (int threads = most_threads; threads > 0; threads = (threads - 1) / warpSize * warpSize) {
    int blocks = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes(threads));
    blocks *= device.multiProcessorCount;
    if (blocks * threads <= *grid * *block) continue;
    *grid = blocks;
    *block = threads;
  }
  return cudaSuccess;
}

template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid, int* block, Kernel* kernel,
                                               std::size_t shared_bytes = 0, int most_threads = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
      grid, block, kernel, [=](int) { return shared_bytes; }, most_threads);
}

/// The processor's time, which says nothing about a GPU's.
long long clock64();

}  // namespace simulated_cuda
// NOLINTEND(readability-identifier-naming, modernize-macro-to-enum)
