#include "runtime/gl_interop.hpp"

#include <algorithm>

#include <gpuduel/cuda/buffer.hpp>

// cuda_gl_interop.h declares this too, but needs OpenGL's headers.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource** resource, unsigned image,
                                                   unsigned target, unsigned flags);

namespace gpuduel::cuda::inline on_gpu {
namespace {

constexpr unsigned gl_texture_2d = 0x0de1;
constexpr Index word_bytes = 4;

/// While it lasts, the texture is CUDA's and OpenGL may not touch it.
class Mapping {
 public:
  explicit Mapping(cudaGraphicsResource* resource) : resource_(resource) {
    check(cudaGraphicsMapResources(1, &resource_), "cudaGraphicsMapResources");
  }
  ~Mapping() { cudaGraphicsUnmapResources(1, &resource_); }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  cudaArray_t texels() const {
    cudaArray_t array = nullptr;
    check(cudaGraphicsSubResourceGetMappedArray(&array, resource_, 0, 0), "mapping a texture");
    return array;
  }

 private:
  cudaGraphicsResource* resource_;
};

void copy(cudaArray_t texels, const Allocation& source) {
  cudaExtent size{};
  check(cudaArrayGetInfo(nullptr, &size, nullptr, texels), "cudaArrayGetInfo");
  const auto width = static_cast<Index>(size.width);
  const Shape& shape = source.info().shape;
  const Index count = std::min<Index>(element_count(shape), width * std::max<Index>(size.height, 1));
  const Index pitch = shape.size() == 2 ? source.pitch_bytes() : width * word_bytes;

  const auto copy_rows = [&](Index first, Index rows, Index columns) {
    if (rows == 0 || columns == 0) return;
    check(cudaMemcpy2DToArray(texels, 0, first, static_cast<const std::byte*>(source.data()) + first * pitch,
                              pitch, columns * word_bytes, rows, cudaMemcpyDeviceToDevice),
          "cudaMemcpy2DToArray");
  };
  copy_rows(0, count / width, width);
  copy_rows(count / width, 1, count % width);
  // Jobs run on a stream of their own, and the next step would overwrite the source.
  check(cudaStreamSynchronize(nullptr), "the copy into a texture");
}

}  // namespace

TextureWriter share_gl_texture(Device& gpu, unsigned texture) {
  const Device::Scope registering(gpu);
  cudaGraphicsResource* registered = nullptr;
  check(
      cudaGraphicsGLRegisterImage(&registered, texture, gl_texture_2d, cudaGraphicsRegisterFlagsWriteDiscard),
      "cudaGraphicsGLRegisterImage");
  const std::shared_ptr<cudaGraphicsResource> resource(registered, cudaGraphicsUnregisterResource);
  return [&gpu, resource](const DeviceArray& source) {
    const Device::Scope writing(gpu);
    const Mapping mapping(resource.get());
    copy(mapping.texels(), dynamic_cast<const Allocation&>(source));
  };
}

}  // namespace gpuduel::cuda::inline on_gpu
