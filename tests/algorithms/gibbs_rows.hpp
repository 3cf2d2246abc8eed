#pragma once

#include <vector>

#include <gpuduel/algorithms/gibbs.hpp>

namespace gpuduel {

/// Twelve made-up rows, over and over.
inline Gibbs::Input dozens(Index rows) {
  const double counts[] = {0, 3, 41, 7, 1, 12, 0, 25, 5, 2, 60, 9};
  const double exposures[] = {2, 9, 11, 3.5, 8, 4, 0.5, 30, 1, 14, 20, 12};
  std::vector<double> some_counts(rows);
  std::vector<double> some_exposures(rows);
  for (Index row = 0; row < rows; ++row) {
    some_counts[row] = counts[row % 12];
    some_exposures[row] = exposures[row % 12];
  }
  return {some_counts, some_exposures};
}

}  // namespace gpuduel
