#pragma once

#include <gpuduel/cuda.cuh>

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// Four neighbouring values, which one instruction loads or stores.
template <class T>
struct alignas(16) Four {
  T at[4];
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
