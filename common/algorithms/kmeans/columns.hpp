// The ranges and medians of a table's columns. A table can be gigabytes, so each takes one pass, on all
// cores.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct ColumnRange {
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;

  /// How far the column's values lie from `origin`, at most.
  double reach_from(double origin) const {
    return std::max(std::abs(least - origin), std::abs(greatest - origin));
  }
};

/// None for an empty table.
std::vector<ColumnRange> column_ranges(const Array<double>& table);

/// With an even number of rows, the mean of the middle two.
std::vector<double> column_medians(const Array<double>& table);

}  // namespace gpuduel
