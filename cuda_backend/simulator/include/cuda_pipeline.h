// Copies into shared memory. Each happens as late as CUDA allows, so that a missing wait shows.
#pragma once

#include "cuda_runtime.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

void __pipeline_memcpy_async(void* to, const void* from, std::size_t bytes, std::size_t zeros_at_end = 0);
void __pipeline_commit();
void __pipeline_wait_prior(std::size_t newest_batches);

}  // namespace simulated_cuda
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
