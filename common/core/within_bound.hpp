#pragma once

#include <cmath>

namespace gpuduel {

/// The rule of `compare_within` for one value, for whoever shows each value that breaks it.
inline bool is_within_bound(double expected, double bound, double got) {
  if (std::isinf(bound)) return true;
  if (std::isnan(expected)) return std::isnan(got);
  if (std::isinf(expected)) return got == expected;
  return std::abs(got - expected) <= bound;  // False for NaN.
}

}  // namespace gpuduel
