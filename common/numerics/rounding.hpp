// The error bounds behind the `within-bound` rule; docs/equality.md derives them.
#pragma once

#include <cmath>
#include <limits>

#include <gpuduel/array.hpp>

namespace gpuduel {

inline constexpr double unit_roundoff = 0x1p-24;
inline constexpr double smallest_normal = 0x1p-126;
inline constexpr double no_bound = std::numeric_limits<double>::infinity();

/// How far a float sum can be from the exact one, when the sizes of its `count` terms add up to `sizes` and
/// no term is rounded more than `depth` times. Each term and each partial sum may also be flushed to zero.
inline double sum_error_bound(double sizes, Index depth, Index count) {
  const double relative = std::expm1(static_cast<double>(depth) * unit_roundoff);
  if (sizes * (1 + relative) > std::numeric_limits<float>::max()) return no_bound;
  return relative * sizes + 2 * static_cast<double>(count) * smallest_normal;
}

}  // namespace gpuduel
