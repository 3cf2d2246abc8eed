// What kernels take in place of raw pointers.
#pragma once

#include <cuda_runtime.h>

#include <type_traits>

#include <gpuduel/array.hpp>

// Every CUDA file is compiled twice: for the GPU, and for the simulator. Each compilation has an inline
// namespace of its own, or the linker would merge the two.
#ifdef GPUDUEL_SIMULATED
#define GPUDUEL_TARGET simulated
#else
#define GPUDUEL_TARGET real
#endif

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

template <class Constant, class T>
concept ReadOnlyOf = std::is_same_v<Constant, const T>;

/// A list in device memory.
template <class T>
struct Span {
  T* data = nullptr;
  Index size = 0;

  __device__ T& operator[](Index index) const { return data[index]; }

  __host__ __device__ Span subspan(Index first, Index count) const { return {data + first, count}; }

  /// The same memory as wider vectors, such as float4. The last may reach into the padding, so the buffer
  /// must have been allocated with that packing.
  template <class Vector>
  __host__ __device__ auto as() const {
    using Viewed = std::conditional_t<std::is_const_v<T>, const Vector, Vector>;
    const auto count = static_cast<Index>((size * sizeof(T) + sizeof(Vector) - 1) / sizeof(Vector));
    return Span<Viewed>{reinterpret_cast<Viewed*>(data), count};
  }

  template <ReadOnlyOf<T> Constant>
  __host__ __device__ operator Span<Constant>() const { return {data, size}; }
};

/// Rows and columns in device memory. Rows start `pitch` values apart.
template <class T>
struct Grid {
  T* data = nullptr;
  int width = 0;
  int height = 0;
  Index pitch = 0;

  __device__ Span<T> row(int y) const { return {data + y * pitch, width}; }
  __device__ T& operator()(int y, int x) const { return row(y)[x]; }

  template <ReadOnlyOf<T> Constant>
  __host__ __device__ operator Grid<Constant>() const { return {data, width, height, pitch}; }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
