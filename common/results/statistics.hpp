#pragma once

#include <vector>

#include <gpuduel/results.hpp>

namespace gpuduel {

/// The median and its 95% interval.
Timing summarise_samples(std::vector<double> samples);

}  // namespace gpuduel
