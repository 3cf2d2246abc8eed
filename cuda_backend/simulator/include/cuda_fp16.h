// IEEE half precision.
#pragma once

#include "simulator/narrow_intrinsics.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

using __half = gpuduel::simulator::NarrowFloat<gpuduel::simulator::half_format>;
using __half2 = gpuduel::simulator::NarrowPair<gpuduel::simulator::half_format>;
using half = __half;
using half2 = __half2;

GPUDUEL_NARROW_INTRINSICS(half, halves, __half, __half2, gpuduel::simulator::half_format)

}  // namespace simulated_cuda
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
