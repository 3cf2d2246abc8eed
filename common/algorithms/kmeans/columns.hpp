// The medians and ranges of a table's columns. A table can be gigabytes, so both come from one pass, on all
// cores.
#pragma once

#include <vector>

#include <gpuduel/array.hpp>

#include "core/column_ranges.hpp"

namespace gpuduel {

struct ColumnStatistics {
  /// With an even number of rows, the mean of the middle two.
  std::vector<double> medians;
  std::vector<ColumnRange> ranges;
};

ColumnStatistics column_statistics(const Array<double>& table);

}  // namespace gpuduel
