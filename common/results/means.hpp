// The ratios of many workloads as a few means, in which no piece of code weighs more than another.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/pairs.hpp"

namespace gpuduel {

struct MeanRatio {
  /// Geometric.
  Estimate mean;
  int rows = 0;
  /// Of single rows.
  double least = 0;
  double most = 0;
  /// The rows whose whole interval favours the shaders.
  int shader_wins = 0;
};

/// The means of the members of PairRatios, each over the rows that have it.
struct PairMeans {
  std::optional<MeanRatio> speed_up;
  std::optional<MeanRatio> with_transfers;
  std::optional<MeanRatio> held;
  std::optional<MeanRatio> wide;
  /// Over the rows that are split. If some have both estimates, over only those, so that the two ends of a
  /// range are of the same work.
  std::optional<ModelFactor> model;
  int model_rows = 0;
};

/// The comparisons that count as one row of a mean: those of one algorithm, and of algorithms that run the
/// same shaders and kernels, as the shape measures do.
using MeanRow = std::vector<const Comparison*>;

std::vector<MeanRow> mean_rows_of(const std::vector<const Comparison*>& comparisons);

PairMeans means_of(Pairing pairing, const std::vector<MeanRow>& rows, const Results& results);

}  // namespace gpuduel
