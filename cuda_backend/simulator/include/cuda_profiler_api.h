// `gpuduel sim --profile` counts every launch, so these do nothing.
#pragma once

#include "cuda_runtime.h"

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

inline cudaError_t cudaProfilerStart() { return cudaSuccess; }
inline cudaError_t cudaProfilerStop() { return cudaSuccess; }

}  // namespace simulated_cuda
// NOLINTEND(readability-identifier-naming)
