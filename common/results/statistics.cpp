#include "results/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gpuduel {
namespace {

/// How many samples at each end lie outside the median's interval. Each sample falls below the true median
/// like a coin toss, so this needs no assumption about their distribution.
std::size_t outside_interval(std::size_t count) {
  const auto tosses = static_cast<double>(count);
  // A logarithm, since the chance of no heads is too small for a double from 1,075 tosses on.
  double log_exactly = -tosses;
  double at_most = std::exp2(log_exactly);
  for (std::size_t heads = 0;; ++heads) {
    log_exactly += std::log2((tosses - static_cast<double>(heads)) / static_cast<double>(heads + 1));
    at_most += std::exp2(log_exactly);
    if (at_most > 0.025) return heads;
  }
}

}  // namespace

Timing summarise_samples(std::vector<double> samples) {
  if (samples.empty()) return {};
  std::vector<double> sorted = samples;
  std::ranges::sort(sorted);
  const std::size_t count = sorted.size();
  const std::size_t outside = outside_interval(count);
  return {.median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
          .low = sorted[outside],
          .high = sorted[count - 1 - outside],
          .samples = std::move(samples)};
}

}  // namespace gpuduel
