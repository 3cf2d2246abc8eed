// Reading a whole list at the speed of memory, for kernels to which the order does not matter.
#pragma once

#include <algorithm>

#include "primitives/four.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// How many 16-byte loads each thread has in flight.
inline constexpr int loads_per_visit = 4;

/// Enough blocks to give each some work, and no more than can run at once.
inline Launch visiting(const Workspace& gpu, Index count, Index threads, Index blocks_per_multiprocessor) {
  return {.blocks = std::min(ceil_div(count, 4 * loads_per_visit * threads),
                             blocks_per_multiprocessor * gpu.multiprocessors()),
          .threads = threads};
}

/// Calls `visit(value, position)` for each value, in some thread of the grid. The list must start on a
/// 16-byte border.
template <class T, class Visit>
__device__ void visit_values(Span<const T> values, const Visit& visit) {
  const unsigned fours_per_stretch = loads_per_visit * blockDim.x;
  const unsigned stretches = static_cast<unsigned>(values.size / 4) / fours_per_stretch;
  for (unsigned stretch = blockIdx.x; stretch < stretches; stretch += gridDim.x) {
    const unsigned first = stretch * fours_per_stretch + threadIdx.x;
    Four<T> fours[loads_per_visit];
#pragma unroll
    for (int load = 0; load < loads_per_visit; ++load)
      fours[load] = values.template as<Four<T>>()[first + load * blockDim.x];
#pragma unroll
    for (int load = 0; load < loads_per_visit; ++load) {
#pragma unroll
      for (int i = 0; i < 4; ++i) visit(fours[load].at[i], 4 * (first + load * blockDim.x) + i);
    }
  }
  for (Index i = Index{4} * stretches * fours_per_stretch + thread_index(); i < values.size;
       i += thread_count())
    visit(values[i], static_cast<unsigned>(i));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
