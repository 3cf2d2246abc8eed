// Arrays of one and two dimensions, and texture objects over them or over device memory.
#pragma once

#include <cstddef>
#include <type_traits>

#include "host_api.hpp"
#include "vectors.hpp"

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

struct cudaArray;
using cudaArray_t = cudaArray*;
using cudaArray_const_t = const cudaArray*;
using cudaTextureObject_t = unsigned long long;

enum cudaChannelFormatKind {
  cudaChannelFormatKindSigned,
  cudaChannelFormatKindUnsigned,
  cudaChannelFormatKindFloat
};
enum cudaResourceType { cudaResourceTypeArray = 0, cudaResourceTypeLinear = 2, cudaResourceTypePitch2D = 3 };
enum cudaTextureAddressMode {
  cudaAddressModeWrap,
  cudaAddressModeClamp,
  cudaAddressModeMirror,
  cudaAddressModeBorder
};
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };

inline constexpr unsigned cudaArrayDefault = 0;

/// The bits of each channel, and what they mean.
struct cudaChannelFormatDesc {
  int x, y, z, w;
  cudaChannelFormatKind f;
};

struct cudaResourceDesc {
  struct Array {
    cudaArray_t array;
  };
  struct Linear {
    void* devPtr;
    cudaChannelFormatDesc desc;
    std::size_t sizeInBytes;
  };
  struct Pitch2D {
    void* devPtr;
    cudaChannelFormatDesc desc;
    std::size_t width, height, pitchInBytes;
  };

  cudaResourceType resType;
  union {
    Pitch2D pitch2D;
    Linear linear;
    Array array;
  } res;
};

struct cudaTextureDesc {
  cudaTextureAddressMode addressMode[3];
  cudaTextureFilterMode filterMode;
  cudaTextureReadMode readMode;
  float borderColor[4];
  int normalizedCoords;
};

struct cudaResourceViewDesc;

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, std::size_t width,
                            std::size_t height = 0, unsigned flags = 0);
cudaError_t cudaFreeArray(cudaArray_t array);

// Columns and widths are in bytes.
cudaError_t cudaMemcpy2DToArray(cudaArray_t to, std::size_t column, std::size_t row, const void* from,
                                std::size_t pitch, std::size_t width, std::size_t height,
                                cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DFromArray(void* to, std::size_t pitch, cudaArray_const_t from, std::size_t column,
                                  std::size_t row, std::size_t width, std::size_t height,
                                  cudaMemcpyKind kind);
cudaError_t cudaMemcpyToArray(cudaArray_t to, std::size_t column, std::size_t row, const void* from,
                              std::size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, std::size_t column, std::size_t row,
                                std::size_t bytes, cudaMemcpyKind kind);

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* handle, const cudaResourceDesc* memory,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);

}  // namespace simulated_cuda
// NOLINTEND(readability-identifier-naming)

namespace gpuduel::simulator {

/// A double holds any channel exactly.
struct Texel {
  double channels[4];
};

// `as_float` says whether the kernel asks for floats, which must suit the texture.
Texel fetch_texel(cudaTextureObject_t handle, int index, bool as_float);
Texel sample_texture(cudaTextureObject_t handle, float x, float y, bool as_float);

/// NVIDIA's filter weights are multiples of 1/256, and so are the simulator's until this asks for exact ones.
void use_exact_filter_weights(bool exact);

/// A number, or a vector of numbers such as float4.
template <class T>
struct TexelLayout {
  using Channel = T;
};
template <class T>
  requires std::is_class_v<T>
struct TexelLayout<T> {
  using Channel = decltype(T::x);
};

template <class T>
constexpr bool has_float_channels = std::is_floating_point_v<typename TexelLayout<T>::Channel>;

template <class T>
T texel_as(Texel texel) {
  using Channel = typename TexelLayout<T>::Channel;
  const auto& [x, y, z, w] = texel.channels;
  if constexpr (sizeof(T) == sizeof(Channel)) {
    return T{static_cast<Channel>(x)};
  } else if constexpr (sizeof(T) == 2 * sizeof(Channel)) {
    return {static_cast<Channel>(x), static_cast<Channel>(y)};
  } else {
    static_assert(sizeof(T) == 4 * sizeof(Channel), "a texture has 1, 2 or 4 channels");
    return {static_cast<Channel>(x), static_cast<Channel>(y), static_cast<Channel>(z),
            static_cast<Channel>(w)};
  }
}

}  // namespace gpuduel::simulator

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

inline cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

template <class T>
cudaChannelFormatDesc cudaCreateChannelDesc() {
  using Channel = typename gpuduel::simulator::TexelLayout<T>::Channel;
  const auto bits = [](std::size_t channel) -> int {
    return channel * sizeof(Channel) < sizeof(T) ? 8 * sizeof(Channel) : 0;
  };
  cudaChannelFormatKind kind =
      std::is_signed_v<Channel> ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned;
  if (std::is_floating_point_v<Channel>) kind = cudaChannelFormatKindFloat;
  return {bits(0), bits(1), bits(2), bits(3), kind};
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() { return {16, 0, 0, 0, cudaChannelFormatKindFloat}; }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return {16, 16, 0, 0, cudaChannelFormatKindFloat};
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return {16, 16, 16, 16, cudaChannelFormatKindFloat};
}

template <class T>
T tex1Dfetch(cudaTextureObject_t texture, int index) {
  using namespace gpuduel::simulator;
  return texel_as<T>(fetch_texel(texture, index, has_float_channels<T>));
}

template <class T>
T tex2D(cudaTextureObject_t texture, float x, float y) {
  using namespace gpuduel::simulator;
  return texel_as<T>(sample_texture(texture, x, y, has_float_channels<T>));
}

template <class T>
T tex1D(cudaTextureObject_t texture, float x) {
  return tex2D<T>(texture, x, 0.5F);
}

}  // namespace simulated_cuda
// NOLINTEND(readability-identifier-naming)
