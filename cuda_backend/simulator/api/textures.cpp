// Sampling follows the appendix "Texture Fetching" of NVIDIA's CUDA C++ Programming Guide.
#include "simulator/textures.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "../errors.hpp"
#include "simulator/engine.hpp"
#include "simulator/narrow_float.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): CUDA's name
struct simulated_cuda::cudaArray : cudaResourceDesc::Pitch2D {};

namespace gpuduel::simulator {
namespace {

using Rows = cudaResourceDesc::Pitch2D;

struct Texture {
  Rows rows;
  cudaTextureDesc sampling;
  bool is_list;

  bool gives_floats() const {
    return rows.desc.f == cudaChannelFormatKindFloat || sampling.readMode == cudaReadModeNormalizedFloat;
  }
};

bool exact_filter_weights = false;

std::size_t texel_bytes(cudaChannelFormatDesc format) {
  return (format.x + format.y + format.z + format.w) / 8;
}

cudaError_t check_format(cudaChannelFormatDesc format) {
  const int bits = format.x;
  const bool has_size = bits == 32 || bits == 16 || (bits == 8 && format.f != cudaChannelFormatKindFloat);
  const bool has_channels = format.z == format.w && (format.y == bits ? format.z == 0 || format.z == bits
                                                                      : format.y == 0 && format.z == 0);
  if (has_size && has_channels) return cudaSuccess;
  return report(cudaErrorInvalidValue, "a texel has 1, 2 or 4 equal channels of 8, 16 or 32 bits");
}

/// Calls `copy` with the first byte of a rectangle, if it lies inside the array.
template <class Copy>
cudaError_t copy_within(cudaArray_const_t array, std::size_t column, std::size_t row, std::size_t width,
                        std::size_t height, Copy copy) {
  if (array == nullptr) return report(cudaErrorInvalidValue, "the array is a null pointer");
  if (column + width > array->pitchInBytes || row + height > array->height) {
    return report(cudaErrorInvalidValue,
                  text("the array has ", array->height, " rows of ", array->pitchInBytes, " bytes"));
  }
  return copy(static_cast<std::byte*>(array->devPtr) + row * array->pitchInBytes + column);
}

double decode_channel(const std::byte* bytes, const Texture& texture) {
  const int bits = texture.rows.desc.x;
  std::uint32_t word = 0;
  std::memcpy(&word, bytes, bits / 8);
  if (texture.rows.desc.f == cudaChannelFormatKindFloat)
    return bits == 32 ? std::bit_cast<float>(word) : widen(static_cast<std::uint16_t>(word), half_format);
  const bool is_signed = texture.rows.desc.f == cudaChannelFormatKindSigned;
  const double value =
      is_signed ? static_cast<double>(static_cast<std::int32_t>(word << (32 - bits)) >> (32 - bits))
                : static_cast<double>(word);
  if (!texture.gives_floats()) return value;
  return std::max(-1.0, value / ((1 << (is_signed ? bits - 1 : bits)) - 1));
}

Texel texel_at(const Texture& texture, std::int64_t column, std::int64_t row) {
  const Rows& rows = texture.rows;
  const std::size_t size = texel_bytes(rows.desc);
  const std::size_t step = rows.desc.x / 8;
  const auto* const first =
      static_cast<const std::byte*>(rows.devPtr) + row * rows.pitchInBytes + column * size;
  Texel texel{};
  for (std::size_t channel = 0; channel * step < size; ++channel)
    texel.channels[channel] = decode_channel(first + channel * step, texture);
  return texel;
}

/// The column or row that an index stands for, or -1 for the border.
std::int64_t wrap_index(std::int64_t index, std::int64_t size, const cudaTextureDesc& sampling, int axis) {
  if (index >= 0 && index < size) return index;
  const cudaTextureAddressMode mode = sampling.addressMode[axis];
  if (mode == cudaAddressModeBorder) return -1;
  // Coordinates in texels neither repeat nor mirror.
  if (mode == cudaAddressModeClamp || sampling.normalizedCoords == 0) return index < 0 ? 0 : size - 1;
  const std::int64_t period = mode == cudaAddressModeWrap ? size : 2 * size;
  const std::int64_t place = (index % period + period) % period;
  return place < size ? place : period - 1 - place;
}

/// Along one axis, the two texels around a coordinate, and the second one's weight.
struct Neighbours {
  std::int64_t indices[2];
  double weight;
};

Neighbours neighbours(float coordinate, std::size_t size, const cudaTextureDesc& sampling, int axis) {
  const bool is_linear = sampling.filterMode == cudaFilterModeLinear;
  double place = std::isnan(coordinate) ? 0 : std::clamp(coordinate, -1e9F, 1e9F);
  if (sampling.normalizedCoords != 0) place = static_cast<float>(place * static_cast<double>(size));
  if (is_linear) place -= 0.5;
  if (is_linear && !exact_filter_weights) place = std::floor(place * 256 + 0.5) / 256;
  const auto first = static_cast<std::int64_t>(std::floor(place));
  const auto count = static_cast<std::int64_t>(size);
  return {{wrap_index(first, count, sampling, axis), wrap_index(first + 1, count, sampling, axis)},
          is_linear ? place - static_cast<double>(first) : 0};
}

const Texture& texture_for(cudaTextureObject_t handle, bool as_list, bool as_float) {
  const auto* const texture = std::bit_cast<const Texture*>(handle);
  if (texture == nullptr) fail(as_list ? "tex1Dfetch has no texture" : "tex1D or tex2D has no texture");
  if (texture->is_list != as_list)
    fail(
        "tex1Dfetch reads a texture over linear memory, and tex1D and tex2D one over an array or pitched "
        "rows");
  if (texture->gives_floats() != as_float)
    fail(as_float ? "it reads floats from a texture of integers"
                  : "it reads integers from a texture of floats");
  return *texture;
}

}  // namespace

void use_exact_filter_weights(bool exact) { exact_filter_weights = exact; }

Texel fetch_texel(cudaTextureObject_t handle, int index, bool as_float) {
  const Texture& texture = texture_for(handle, true, as_float);
  require_inside("texel", index, static_cast<std::int64_t>(texture.rows.width));
  return texel_at(texture, index, 0);
}

Texel sample_texture(cudaTextureObject_t handle, float x, float y, bool as_float) {
  const Texture& texture = texture_for(handle, false, as_float);
  const Neighbours across = neighbours(x, texture.rows.width, texture.sampling, 0);
  const Neighbours down = neighbours(y, texture.rows.height, texture.sampling, 1);
  Texel sum{{-0.0, -0.0, -0.0, -0.0}};
  for (const int j : {0, 1}) {
    for (const int i : {0, 1}) {
      const double weight =
          (i == 1 ? across.weight : 1 - across.weight) * (j == 1 ? down.weight : 1 - down.weight);
      if (weight == 0) continue;  // A NaN beside the texel must not reach it.
      Texel texel{};
      if (across.indices[i] < 0 || down.indices[j] < 0) {
        std::ranges::copy(texture.sampling.borderColor, texel.channels);
      } else {
        texel = texel_at(texture, across.indices[i], down.indices[j]);
      }
      for (int channel = 0; channel < 4; ++channel) sum.channels[channel] += weight * texel.channels[channel];
    }
  }
  return sum;
}

}  // namespace gpuduel::simulator

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

using namespace gpuduel::simulator;

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, std::size_t width,
                            std::size_t height, unsigned) {
  if (const cudaError_t status = check_format(*format)) return status;
  if (width == 0) return report(cudaErrorInvalidValue, "an array needs a column");
  Rows rows{nullptr, *format, width, std::max<std::size_t>(height, 1), width * texel_bytes(*format)};
  if (const cudaError_t status = cudaMalloc(&rows.devPtr, rows.height * rows.pitchInBytes)) return status;
  *array = new cudaArray{rows};
  return cudaSuccess;
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  const cudaError_t status = array == nullptr ? cudaSuccess : cudaFree(array->devPtr);
  delete array;
  return status;
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, std::size_t column, std::size_t row, const void* from,
                                std::size_t pitch, std::size_t width, std::size_t height,
                                cudaMemcpyKind kind) {
  return copy_within(to, column, row, width, height, [&](std::byte* first) {
    return cudaMemcpy2D(first, to->pitchInBytes, from, pitch, width, height, kind);
  });
}

cudaError_t cudaMemcpy2DFromArray(void* to, std::size_t pitch, cudaArray_const_t from, std::size_t column,
                                  std::size_t row, std::size_t width, std::size_t height,
                                  cudaMemcpyKind kind) {
  return copy_within(from, column, row, width, height, [&](const std::byte* first) {
    return cudaMemcpy2D(to, pitch, first, from->pitchInBytes, width, height, kind);
  });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, std::size_t column, std::size_t row, const void* from,
                              std::size_t bytes, cudaMemcpyKind kind) {
  return copy_within(to, column, row, 0, 1,
                     [&](std::byte* first) { return cudaMemcpy(first, from, bytes, kind); });
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, std::size_t column, std::size_t row,
                                std::size_t bytes, cudaMemcpyKind kind) {
  return copy_within(from, column, row, 0, 1,
                     [&](const std::byte* first) { return cudaMemcpy(to, first, bytes, kind); });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* handle, const cudaResourceDesc* memory,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc*) {
  Texture texture{{}, *sampling, memory->resType == cudaResourceTypeLinear};
  Rows& rows = texture.rows;
  if (texture.is_list) {
    const auto& [first, format, bytes] = memory->res.linear;
    rows = {first, format, bytes / std::max<std::size_t>(texel_bytes(format), 1), 1, bytes};
  } else if (memory->resType == cudaResourceTypePitch2D) {
    rows = memory->res.pitch2D;
    if (rows.pitchInBytes % cudaDeviceProp{}.texturePitchAlignment != 0)
      return report(cudaErrorInvalidValue,
                    "a texture's pitch is a multiple of 32 bytes; use cudaMallocPitch");
  } else if (memory->res.array.array != nullptr) {
    rows = *memory->res.array.array;
  }
  if (rows.devPtr == nullptr) return report(cudaErrorInvalidValue, "the texture has no memory");
  if (const cudaError_t status = check_format(rows.desc)) return status;
  if (sampling->readMode == cudaReadModeNormalizedFloat && rows.desc.f != cudaChannelFormatKindFloat &&
      rows.desc.x == 32)
    return report(cudaErrorInvalidValue, "only integers of 8 or 16 bits can be read as normalized floats");
  if (sampling->filterMode == cudaFilterModeLinear && !texture.is_list && !texture.gives_floats())
    return report(cudaErrorInvalidValue, "linear filtering needs a texture that gives floats");
  *handle = std::bit_cast<cudaTextureObject_t>(new Texture(texture));
  return cudaSuccess;
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  delete std::bit_cast<Texture*>(texture);
  return cudaSuccess;
}

}  // namespace simulated_cuda
// NOLINTEND(readability-identifier-naming)
