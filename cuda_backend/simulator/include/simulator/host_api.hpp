// The calls that host code makes. Each has finished its work when it returns, whatever its stream.
#pragma once

#include <cstddef>

#include "engine.hpp"
#include "vectors.hpp"

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

enum cudaError {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInitializationError = 3,
  cudaErrorInvalidConfiguration = 9,
  cudaErrorInsufficientDriver = 35,
  cudaErrorInvalidDeviceFunction = 98,
  cudaErrorNoDevice = 100,
  cudaErrorInvalidDevice = 101,
  cudaErrorNotReady = 600,
  cudaErrorIllegalAddress = 700,
  cudaErrorLaunchOutOfResources = 701,
  cudaErrorAssert = 710,
  cudaErrorLaunchFailure = 719,
  cudaErrorNotSupported = 801,
  cudaErrorUnknown = 999,
};
using cudaError_t = cudaError;

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout
};

inline constexpr unsigned cudaStreamNonBlocking = 1;
inline constexpr unsigned cudaHostAllocDefault = 0;
inline constexpr unsigned cudaHostRegisterDefault = 0;
inline constexpr unsigned cudaHostRegisterPortable = 1;
inline constexpr unsigned cudaHostRegisterMapped = 2;

using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;

/// The defaults are the simulated device.
struct cudaDeviceProp {
  char name[256] = "CUDA simulator";
  std::size_t totalGlobalMem = std::size_t{4} << 30;
  std::size_t totalConstMem = 64 << 10;
  std::size_t sharedMemPerBlock = 48 << 10;
  std::size_t sharedMemPerBlockOptin = 99 << 10;
  std::size_t sharedMemPerMultiprocessor = 100 << 10;
  int regsPerBlock = 65536;
  int warpSize = 32;
  int maxThreadsPerBlock = 1024;
  int maxThreadsPerMultiProcessor = 1536;
  int maxThreadsDim[3] = {1024, 1024, 64};
  int maxGridSize[3] = {2147483647, 65535, 65535};
  int multiProcessorCount = 4;
  int major = 8;
  int minor = 6;
  int maxBlocksPerMultiProcessor = 16;
  int regsPerMultiprocessor = 65536;
  int clockRate = 1'000'000;  ///< In kHz. `clock64` counts nanoseconds.
  int memoryClockRate = 1'000'000;
  int memoryBusWidth = 128;
  int l2CacheSize = 1 << 20;
  std::size_t memPitch = 2147483647;
  std::size_t textureAlignment = 512;
  std::size_t texturePitchAlignment = 32;
  std::size_t surfaceAlignment = 512;
  int maxTexture1D = 131072;
  int maxTexture2D[2] = {131072, 65536};
  int maxTexture3D[3] = {};
  int maxTexture1DLayered[2] = {};
  int maxTexture2DLayered[3] = {};
  int deviceOverlap = 1;
  int asyncEngineCount = 1;
  int concurrentKernels = 1;
  int canMapHostMemory = 1;
  int unifiedAddressing = 1;
  int managedMemory = 1;
  int concurrentManagedAccess = 1;
  int memoryPoolsSupported = 1;
  int pageableMemoryAccess = 0;
  int cooperativeLaunch = 0;  ///< Blocks run one at a time, so they cannot all meet at a barrier.
  int cooperativeMultiDeviceLaunch = 0;
  int computePreemptionSupported = 0;
  int computeMode = 0;
  int kernelExecTimeoutEnabled = 0;
  int integrated = 0;
  int isMultiGpuBoard = 0;
  int ECCEnabled = 0;
  int tccDriver = 0;
  int pciDomainID = 0;
  int pciBusID = 0;
  int pciDeviceID = 0;
};

cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char* cudaGetErrorName(cudaError_t status);
/// For this thread's latest error, the whole story.
const char* cudaGetErrorString(cudaError_t status);

cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaDeviceReset();

cudaError_t cudaStreamCreate(cudaStream_t* stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0);

cudaError_t cudaEventCreate(cudaEvent_t* event);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = nullptr);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop);

cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaMemset(void* memory, int byte, std::size_t bytes);
cudaError_t cudaMemsetAsync(void* memory, int byte, std::size_t bytes, cudaStream_t stream = nullptr);
cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream = nullptr);
cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t row_bytes, std::size_t rows, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                              std::size_t row_bytes, std::size_t rows, cudaMemcpyKind kind,
                              cudaStream_t stream = nullptr);

template <class T>
cudaError_t cudaMalloc(T** memory, std::size_t bytes) {
  return cudaMalloc(reinterpret_cast<void**>(memory), bytes);
}

template <class T>
cudaError_t cudaMallocPitch(T** memory, std::size_t* pitch, std::size_t row_bytes, std::size_t rows) {
  *pitch = (row_bytes + 511) / 512 * 512;
  return cudaMalloc(memory, *pitch * rows);
}

inline cudaError_t cudaFreeHost(void* memory) { return cudaFree(memory); }
cudaError_t cudaHostRegister(void* memory, std::size_t bytes, unsigned flags);
cudaError_t cudaHostUnregister(void* memory);

}  // namespace simulated_cuda

namespace gpuduel::simulator {

cudaError_t allocate(void** memory, std::size_t bytes, MemoryKind kind);

/// Copies `bytes` if they are no more than the `room` that a symbol has.
cudaError_t copy_symbol(void* to, const void* from, std::size_t bytes, std::size_t offset, std::size_t room);

}  // namespace gpuduel::simulator

inline namespace simulated_cuda {

template <class T>
cudaError_t cudaMallocManaged(T** memory, std::size_t bytes, unsigned /*flags*/ = 1) {
  return allocate(reinterpret_cast<void**>(memory), bytes, gpuduel::simulator::MemoryKind::managed);
}

template <class T>
cudaError_t cudaHostAlloc(T** memory, std::size_t bytes, unsigned /*flags*/) {
  return allocate(reinterpret_cast<void**>(memory), bytes, gpuduel::simulator::MemoryKind::pinned);
}

template <class T>
cudaError_t cudaMallocHost(T** memory, std::size_t bytes, unsigned flags = 0) {
  return cudaHostAlloc(memory, bytes, flags);
}

template <class T>
cudaError_t cudaMemcpyToSymbol(T& symbol, const void* from, std::size_t bytes, std::size_t offset = 0,
                               cudaMemcpyKind = cudaMemcpyHostToDevice) {
  return gpuduel::simulator::copy_symbol(reinterpret_cast<char*>(&symbol) + offset, from, bytes, offset,
                                         sizeof(T));
}

template <class T>
cudaError_t cudaMemcpyToSymbolAsync(T& symbol, const void* from, std::size_t bytes, std::size_t offset = 0,
                                    cudaMemcpyKind = cudaMemcpyHostToDevice, cudaStream_t = nullptr) {
  return cudaMemcpyToSymbol(symbol, from, bytes, offset);
}

template <class T>
cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, std::size_t bytes, std::size_t offset = 0,
                                 cudaMemcpyKind = cudaMemcpyDeviceToHost) {
  return gpuduel::simulator::copy_symbol(to, reinterpret_cast<const char*>(&symbol) + offset, bytes, offset,
                                         sizeof(T));
}

}  // namespace simulated_cuda
// NOLINTEND(readability-identifier-naming)
