#include <gpuduel/algorithms/transpose.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/transpose/tiles.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::transpose {

template <class T>
using Padded = Tiles<T, /*padding=*/1>;

Variant padded() {
  return variant.job<Padded>({"padded", "a word of padding spreads each column over all banks"},
                             &Transpose::Input::grid);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::transpose
