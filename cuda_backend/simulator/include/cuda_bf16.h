// bfloat16: the upper half of a float.
#pragma once

#include "simulator/narrow_intrinsics.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

using __nv_bfloat16 = gpuduel::simulator::NarrowFloat<gpuduel::simulator::bfloat16_format>;
using __nv_bfloat162 = gpuduel::simulator::NarrowPair<gpuduel::simulator::bfloat16_format>;
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

GPUDUEL_NARROW_INTRINSICS(bfloat16, halves, __nv_bfloat16, __nv_bfloat162,
                          gpuduel::simulator::bfloat16_format)

}  // namespace simulated_cuda
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
