// What kernels take in place of raw pointers.
#pragma once

#include <cuda_runtime.h>

#include <type_traits>

#include <gpuduel/array.hpp>

// Every CUDA file is compiled twice: for the GPU, and for the simulator. Each compilation has an inline
// namespace of its own, or the linker would merge the two.
#ifdef GPUDUEL_SIMULATED
#define GPUDUEL_TARGET on_simulator
#else
#define GPUDUEL_TARGET on_gpu
#endif

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

namespace detail {

// Only the simulator checks.
#ifdef GPUDUEL_SIMULATED
using simulator::require_aligned;
using simulator::require_inside;
#else
__host__ __device__ inline void require_aligned(const volatile void*, std::size_t) {}
__host__ __device__ inline void require_inside(const char*, Index, Index) {}
#endif

}  // namespace detail

template <class Constant, class T>
concept ReadOnlyOf = std::is_same_v<Constant, const T>;

/// A list in device memory. The simulator checks every index.
template <class T>
struct Span {
  T* data = nullptr;
  Index size = 0;

  __device__ T& operator[](Index index) const {
    detail::require_inside("index", index, size);
    if constexpr (alignof(T) > 4) detail::require_aligned(data, alignof(T));
    return data[index];
  }

  __host__ __device__ Span subspan(Index first, Index count) const {
    if (count > 0) {
      detail::require_inside("a subspan's first index", first, size);
      detail::require_inside("a subspan's last index", first + count - 1, size);
    }
    return {data + first, count};
  }

  /// The same memory as wider vectors, such as float4. The last may reach into the padding, so the buffer
  /// must have been allocated with that packing.
  template <class Vector>
  __host__ __device__ auto as() const {
    using Viewed = std::conditional_t<std::is_const_v<T>, const Vector, Vector>;
    const auto count = static_cast<Index>((size * sizeof(T) + sizeof(Vector) - 1) / sizeof(Vector));
    return Span<Viewed>{reinterpret_cast<Viewed*>(data), count};
  }

  template <ReadOnlyOf<T> Constant>
  __host__ __device__ operator Span<Constant>() const {
    return {data, size};
  }
};

/// Rows and columns in device memory. Rows start `pitch` values apart.
template <class T>
struct Grid {
  T* data = nullptr;
  int width = 0;
  int height = 0;
  Index pitch = 0;

  __device__ Span<T> row(int y) const {
    detail::require_inside("row", y, height);
    return {data + y * pitch, width};
  }

  __device__ T& operator()(int y, int x) const { return row(y)[x]; }

  template <ReadOnlyOf<T> Constant>
  __host__ __device__ operator Grid<Constant>() const {
    return {data, width, height, pitch};
  }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
