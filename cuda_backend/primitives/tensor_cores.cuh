// The tensor instruction for half precision. Before sm_80 it does nothing, so callers must keep another path.
#pragma once

#include <gpuduel/cuda.cuh>

#ifdef GPUDUEL_SIMULATED
#include "simulator/tensor_cores.hpp"
#endif

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// The warp adds a 16 x 16 times a 16 x 8 matrix to its sums. With g = lane / 4 and t = lane % 4, a lane
/// holds
///   of a:        rows g, g + 8, g, g + 8, each a pair of terms
///   of b:        column g, the pair of terms that meets a[0] and a[1], and the pair that meets a[2] and a[3]
///   of the sums: (g, 2t), (g, 2t + 1), (g + 8, 2t), (g + 8, 2t + 1)
__device__ inline void multiply_add_halves([[maybe_unused]] float (&sums)[4],
                                           [[maybe_unused]] const unsigned (&a)[4],
                                           [[maybe_unused]] const unsigned (&b)[2]) {
#ifdef GPUDUEL_SIMULATED
  simulator::multiply_add_halves(sums, a, b);
#elif __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#endif
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
