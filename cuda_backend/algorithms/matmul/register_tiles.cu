#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/matmul/thread_tiles.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul {

Variant register_tiles() {
  return variant.job<RegisterTiles</*prefetches=*/false>>(
      {"register-tiles", "4 x 4 entries in each thread's registers"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul
