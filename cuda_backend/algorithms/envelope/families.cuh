// The two families of functions, as the culling kernels see them.
#pragma once

#include <type_traits>

#include "geometry/evaluation.hpp"
#include "primitives/lowest_function.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope {

template <Family family, bool is_negated = false>
using FunctionsOf =
    std::conditional_t<family == Family::plane, Planes<is_negated>, SquaredDistances<is_negated>>;

constexpr int dimensions_of(Family family) { return family == Family::plane ? 3 : 2; }

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope
