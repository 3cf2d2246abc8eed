#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct ColumnRange {
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;

  void widen(ColumnRange later) {
    least = std::min(least, later.least);
    greatest = std::max(greatest, later.greatest);
  }
  void widen(double value) { widen({.least = value, .greatest = value}); }

  /// How far the column's values lie from `origin`, at most.
  double reach_from(double origin) const {
    return std::max(std::abs(least - origin), std::abs(greatest - origin));
  }
};

/// In one pass, on all cores. Of 0 and -0, the one in the earlier row counts. None for an empty table.
std::vector<ColumnRange> column_ranges(const Array<double>& table);

}  // namespace gpuduel
