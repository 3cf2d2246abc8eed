// Errors, the device, streams and events.
#include "simulator/host_api.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "errors.hpp"
#include "observer.hpp"
#include "simulator/launch.hpp"

namespace gpuduel::simulator {
namespace {

struct Errors {
  cudaError_t last = cudaSuccess;
  cudaError_t deferred = cudaSuccess;
  cudaError_t explained = cudaSuccess;
};

thread_local Errors errors;

// Not a std::string, which would be gone by the time that a static object's destructor frees its memory.
thread_local char explanation[1024];

struct Wording {
  const char* name;
  const char* meaning;
};

Wording wording_of(cudaError_t status) {
  switch (status) {
    case cudaSuccess: return {"cudaSuccess", "no error"};
    case cudaErrorInvalidValue: return {"cudaErrorInvalidValue", "invalid argument"};
    case cudaErrorMemoryAllocation: return {"cudaErrorMemoryAllocation", "out of memory"};
    case cudaErrorInitializationError: return {"cudaErrorInitializationError", "initialization error"};
    case cudaErrorInsufficientDriver: return {"cudaErrorInsufficientDriver", "the driver is too old"};
    case cudaErrorIllegalAddress: return {"cudaErrorIllegalAddress", "illegal memory access"};
    case cudaErrorLaunchOutOfResources:
      return {"cudaErrorLaunchOutOfResources", "too many resources requested for launch"};
    case cudaErrorAssert: return {"cudaErrorAssert", "device-side assert triggered"};
    case cudaErrorNotSupported: return {"cudaErrorNotSupported", "operation not supported"};
    case cudaErrorUnknown: return {"cudaErrorUnknown", "unknown error"};
    case cudaErrorInvalidConfiguration:
      return {"cudaErrorInvalidConfiguration", "invalid configuration argument"};
    case cudaErrorInvalidDeviceFunction: return {"cudaErrorInvalidDeviceFunction", "invalid device function"};
    case cudaErrorNoDevice: return {"cudaErrorNoDevice", "no device"};
    case cudaErrorInvalidDevice: return {"cudaErrorInvalidDevice", "invalid device ordinal"};
    case cudaErrorNotReady: return {"cudaErrorNotReady", "device not ready"};
    case cudaErrorLaunchFailure: return {"cudaErrorLaunchFailure", "launch failure"};
  }
  return {"unknown", "unknown error"};
}

}  // namespace

cudaError_t report(cudaError_t status, const std::string& message) {
  errors.last = errors.explained = status;
  const std::string whole = text(wording_of(status).meaning, ": ", message);
  explanation[whole.copy(explanation, sizeof explanation - 1)] = '\0';
  return status;
}

void defer_last_error() { errors.deferred = errors.last; }

std::recursive_mutex& device_mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

}  // namespace gpuduel::simulator

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

using namespace gpuduel::simulator;

struct CUevent_st {
  std::chrono::steady_clock::time_point recorded;
};

cudaError_t cudaGetLastError() { return std::exchange(errors.last, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return errors.last; }
const char* cudaGetErrorName(cudaError_t status) { return wording_of(status).name; }

const char* cudaGetErrorString(cudaError_t status) {
  return status != cudaSuccess && status == errors.explained ? explanation : wording_of(status).meaning;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  return device == 0 ? cudaSuccess : report(cudaErrorInvalidDevice, "the simulator has only device 0");
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  *properties = {};
  return cudaSetDevice(device);
}

cudaError_t cudaDeviceSynchronize() {
  if (observer != nullptr) {
    const std::scoped_lock lock(device_mutex());
    observer->synchronise();
  }
  return std::exchange(errors.deferred, cudaSuccess);
}

cudaError_t cudaDeviceReset() {
  errors = {};
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void*, int threads,
                                                          std::size_t shared_bytes) {
  if (threads <= 0) return report(cudaErrorInvalidValue, "a block needs a thread");
  constexpr cudaDeviceProp device;
  const auto by_memory = static_cast<int>(device.sharedMemPerMultiprocessor / (shared_bytes + 1024));
  *blocks = std::min({16, device.maxThreadsPerMultiProcessor / threads, by_memory});
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  *stream = nullptr;
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) { return cudaStreamCreate(stream); }
cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaDeviceSynchronize(); }
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned) { return cudaSuccess; }

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  *event = new CUevent_st;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
  event->recorded = std::chrono::steady_clock::now();
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t) { return cudaDeviceSynchronize(); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  if (observer != nullptr) {
    const std::scoped_lock lock(device_mutex());
    observer->note(
        "Event times here are the simulator's own, and say nothing about a GPU. Compare counts instead.");
  }
  *milliseconds = std::chrono::duration<float, std::milli>(stop->recorded - start->recorded).count();
  return cudaSuccess;
}

}  // namespace simulated_cuda
// NOLINTEND(readability-identifier-naming)
