#pragma once

#include <gpuduel/cuda.cuh>

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// For the second argument of __launch_bounds__: `wanted`, or as many blocks of `threads` as one
/// multiprocessor holds on the card being compiled for. The compiler objects to more. Every card holds 1,024
/// threads.
constexpr int resident_blocks(int threads, int wanted) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ == 750
  constexpr int most_threads = 1024;
#elif __CUDA_ARCH__ <= 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000 || __CUDA_ARCH__ == 1030
  constexpr int most_threads = 2048;
#else
  constexpr int most_threads = 1536;
#endif
  return wanted * threads <= most_threads ? wanted : most_threads / threads;
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
