// How times change with the size of the input or with an option, and from what size on a backend beats the
// CPU.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <gpuduel/results.hpp>

namespace gpuduel {

/// Comparisons that differ in one thing. They point into the results.
using Series = std::vector<const Comparison*>;
/// Those of one algorithm that differ only in size, smallest first.
using SizeSeries = Series;

/// Every comparison is in exactly one, in the order of their first appearance.
std::vector<SizeSeries> size_series_of(const Results& results);

/// The value of an option, or of "pattern". Null if the workload has none.
const std::string* setting_of(const Workload& workload, const std::string& name);
/// Without it.
Workload without_setting(Workload workload, const std::string& name);
/// Nothing unless the whole text is a finite number.
std::optional<double> number_in(std::string_view text);

/// The comparisons of one algorithm that differ only in this option, or in "pattern". Numbers rise, and other
/// values keep their order. Each has two or more, so a comparison may be in none.
std::vector<Series> series_along(const std::string& name, const Results& results);

/// The one that stands for a series: the last of those in which the most backends ran.
const Comparison* main_of(const Series& series);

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
