#include <chrono>

#include "../errors.hpp"
#include "simulator/device_api.hpp"

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  constexpr cudaDeviceProp properties;
#define GPUDUEL_ATTRIBUTE_VALUE(name, field) static_cast<int>(properties.field),
  constexpr int values[] = {GPUDUEL_DEVICE_ATTRIBUTES(GPUDUEL_ATTRIBUTE_VALUE)};
#undef GPUDUEL_ATTRIBUTE_VALUE
  if (static_cast<std::size_t>(attribute) >= std::size(values))
    return gpuduel::simulator::report(cudaErrorInvalidValue, "the simulator lacks this attribute");
  *value = values[attribute];
  return cudaSetDevice(device);
}

long long clock64() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}

}  // namespace simulated_cuda
// NOLINTEND(readability-identifier-naming)
