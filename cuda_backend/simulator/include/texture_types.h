// Texture objects of the plainest kind: views of a list of 32-bit numbers, read by index.
#pragma once

#include <bit>
#include <type_traits>

#include "cuda_runtime.h"

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

using cudaTextureObject_t = unsigned long long;

enum cudaChannelFormatKind {
  cudaChannelFormatKindSigned,
  cudaChannelFormatKindUnsigned,
  cudaChannelFormatKindFloat
};
enum cudaResourceType { cudaResourceTypeArray = 0, cudaResourceTypeLinear = 2 };
enum cudaTextureReadMode { cudaReadModeElementType };

/// The bits of each channel, and what they mean.
struct cudaChannelFormatDesc {
  int x, y, z, w;
  cudaChannelFormatKind f;
};

struct cudaResourceDesc {
  struct Linear {
    void* devPtr;
    cudaChannelFormatDesc desc;
    std::size_t sizeInBytes;
  };

  cudaResourceType resType;
  struct {
    Linear linear;
  } res;
};

struct cudaTextureDesc {
  cudaTextureReadMode readMode;
};

template <gpuduel::simulator::OneOf<float, int, unsigned> T>
cudaChannelFormatDesc cudaCreateChannelDesc() {
  if constexpr (std::is_same_v<T, float>) return {32, 0, 0, 0, cudaChannelFormatKindFloat};
  return {32, 0, 0, 0, std::is_signed_v<T> ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned};
}

inline cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* memory,
                                           const cudaTextureDesc* /*sampling*/, std::nullptr_t /*view*/) {
  if (memory->resType != cudaResourceTypeLinear || memory->res.linear.devPtr == nullptr)
    return cudaErrorInvalidValue;
  *texture = std::bit_cast<cudaTextureObject_t>(new cudaResourceDesc::Linear(memory->res.linear));
  return cudaSuccess;
}

inline cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  delete std::bit_cast<cudaResourceDesc::Linear*>(texture);
  return cudaSuccess;
}

template <gpuduel::simulator::OneOf<float, int, unsigned> T>
T tex1Dfetch(cudaTextureObject_t texture, int index) {
  const auto* const list = std::bit_cast<const cudaResourceDesc::Linear*>(texture);
  if (list == nullptr) gpuduel::simulator::fail("tex1Dfetch has no texture");
  gpuduel::simulator::require_inside("texel", index,
                                     static_cast<std::int64_t>(list->sizeInBytes / sizeof(T)));
  return static_cast<const T*>(list->devPtr)[index];
}

}  // namespace simulated_cuda
// NOLINTEND(readability-identifier-naming)
