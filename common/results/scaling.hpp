// How times change with the size of the input, and from what size on a backend beats the CPU.
#pragma once

#include <string>
#include <vector>

#include <gpuduel/results.hpp>

namespace gpuduel {

/// The comparisons of one algorithm that differ only in size, smallest first. They point into the results.
using SizeSeries = std::vector<const Comparison*>;

/// Every comparison is in exactly one, in the order of their first appearance.
std::vector<SizeSeries> size_series_of(const Results& results);

/// The number of values in the inputs, which orders a series and is its horizontal axis.
double input_values(const Workload& workload);

/// Where a backend's representative overtakes the CPU reference and stays ahead.
struct Overtaking {
  /// The first measured size from which it is ahead. Empty if it is behind at the largest.
  std::string from_size;
  /// The measured size before that one. Empty if it is ahead from the smallest.
  std::string behind_at;
};

struct Crossover {
  std::string backend;
  Overtaking compute_alone;
  Overtaking with_transfers;
};

/// One for each backend but the CPU's that passed beside the reference at two sizes or more.
std::vector<Crossover> crossovers_of(const SizeSeries& series);

/// Such as "between 4096 and 8192", "already at 1024" or "not up to 65536".
std::string describe(const Overtaking& overtaking);

}  // namespace gpuduel
