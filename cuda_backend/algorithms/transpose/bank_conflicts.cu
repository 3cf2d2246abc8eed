#include <gpuduel/algorithms/transpose.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/transpose/tiles.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::transpose {

template <class T>
using BankConflicts = Tiles<T, /*padding=*/0>;

Variant bank_conflicts() {
  return variant.job<BankConflicts>(
      {"bank-conflicts", "coalesced through a shared tile, whose columns share a bank"},
      &Transpose::Input::grid);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::transpose
