// Times and ratios that carry their uncertainty.
#pragma once

#include <optional>
#include <vector>

#include <gpuduel/results.hpp>

namespace gpuduel {

struct Estimate {
  double value = 0;
  /// Made of the ends of the medians' 95% intervals, each taken the worst way.
  double low = value;
  double high = value;
  /// False if a time in it was taken only once, or saved without its samples.
  bool has_interval = false;
};

Estimate estimate_of(const Timing& timing);

/// The computation, and with `with_transfers` also the upload and the download.
Estimate time_of(const Result& result, bool with_transfers);

Estimate operator/(const Estimate& above, const Estimate& below);

/// `estimates` must not be empty.
Estimate geometric_mean(const std::vector<Estimate>& estimates);

}  // namespace gpuduel
