// Reading a list of floats through the texture units, as a shader would.
#pragma once

#include <texture_types.h>

#include <gpuduel/cuda.cuh>

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// What a kernel takes in place of a Span<const float>.
struct Texels {
  cudaTextureObject_t texture = 0;
  Index size = 0;

  __device__ float operator[](Index index) const {
    return tex1Dfetch<float>(texture, static_cast<int>(index));
  }
};

/// Owns a texture object, which is a view of a buffer and not a copy.
class ListTexture {
 public:
  explicit ListTexture(Span<float> values) : texels_{.size = values.size} {
    if (values.size > Index{1} << 28) throw Unsupported("a CUDA texture holds at most 2^28 values in a list");
    if (values.size == 0) return;
    cudaResourceDesc memory{};
    memory.resType = cudaResourceTypeLinear;
    memory.res.linear = {values.data, cudaCreateChannelDesc<float>(), values.size * sizeof(float)};
    const cudaTextureDesc unfiltered{};
    check(cudaCreateTextureObject(&texels_.texture, &memory, &unfiltered, nullptr),
          "cudaCreateTextureObject");
  }

  ~ListTexture() {
    if (texels_.size > 0) cudaDestroyTextureObject(texels_.texture);
  }

  ListTexture(const ListTexture&) = delete;
  ListTexture& operator=(const ListTexture&) = delete;

  Texels texels() const { return texels_; }

 private:
  Texels texels_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
