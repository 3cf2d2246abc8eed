// A warp's stretch of a list, held in shared memory. A tile that waits for other tiles must keep its values
// somewhere, and shared memory holds more of them than registers can spare.
#pragma once

#include <cuda_pipeline.h>

#include "primitives/four.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

inline constexpr int cache_line_words = 32;

template <class T>
__device__ void prefetch_to_l2([[maybe_unused]] const T& value) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" : : "l"(&value));
#endif
}

/// All lanes call each function. Lists must start on a 16-byte border.
template <class T, int fours_per_lane>
struct Stretch {
  static constexpr int size = 4 * fours_per_lane * warp_size;
  /// Runs of a multiple of eight fours would all start in one bank, so each is stored in an order of its own.
  static constexpr bool is_permuted = fours_per_lane % 8 == 0;

  Four<T> fours[fours_per_lane * warp_size];

  __device__ T& operator[](int index) {
    return reinterpret_cast<T*>(fours)[is_permuted ? 4 * slot_of(index / 4) + index % 4 : index];
  }

  /// Of this lane's run of neighbouring values.
  __device__ Four<T>& own_four(int i) { return fours[slot_of(lane_index() * fours_per_lane + i)]; }

  __device__ static int slot_of(int four) { return is_permuted ? four ^ (four / fours_per_lane % 8) : four; }

  /// Asks the L2 cache for a stretch that a later tile will load. That tile's total is then known sooner, and
  /// memory stays busy while tiles wait for each other.
  __device__ static void prefetch_ahead(Span<const T> from, Index first) {
    constexpr Index lead = (Index{2} << 20) / sizeof(T);
    if (first + lead + size > from.size) return;
    for (int i = lane_index() * cache_line_words; i < size; i += warp_size * cache_line_words)
      prefetch_to_l2(from[first + lead + i]);
  }

  /// Takes the values from `first` on, and zeros past the end of the list.
  __device__ void load(Span<const T> from, Index first) {
    if (first + size <= from.size) {
      const auto source = from.subspan(first, size).template as<Four<T>>();
#pragma unroll
      for (int row = 0; row < fours_per_lane; ++row) {
        const int i = row * warp_size + lane_index();
        __pipeline_memcpy_async(&fours[slot_of(i)], &source[i], sizeof(Four<T>));
      }
      __pipeline_commit();
      __pipeline_wait_prior(0);
    } else {
#pragma unroll 12
      for (int i = lane_index(); i < size; i += warp_size)
        (*this)[i] = first + i < from.size ? from[first + i] : T{};
    }
    __syncwarp();
  }

  __device__ void store(Span<T> to, Index first) {
    __syncwarp();
    if (first + size <= to.size) {
      const auto target = to.subspan(first, size).template as<Four<T>>();
#pragma unroll
      for (int row = 0; row < fours_per_lane; ++row) {
        const int i = row * warp_size + lane_index();
        target[i] = fours[slot_of(i)];
      }
    } else {
      for (int i = lane_index(); first + i < to.size; i += warp_size) to[first + i] = (*this)[i];
    }
  }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
