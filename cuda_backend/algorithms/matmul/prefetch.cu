#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/matmul/thread_tiles.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul {

Variant prefetch() {
  return variant.job<RegisterTiles</*prefetches=*/true>>(
      {"prefetch", "the next tiles are loaded while these are multiplied"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul
