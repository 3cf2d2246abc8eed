#include "algorithms/gibbs/mixing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace gpuduel {
namespace {

/// The two halves of each chain, as means of `block` neighbouring samples, each less the mean of its half.
struct Halves {
  Halves(const Array<float>& samples, Index block) : length(samples.columns() / 2 / block) {
    std::vector<double> means;
    for (Index half = 0; half < 2 * samples.rows(); ++half) {
      const float* const first = &samples(half / 2, half % 2 * (samples.columns() - length * block));
      means.push_back(std::accumulate(first, first + length * block, 0.0) / (length * block));
      std::vector<double>& row = rows.emplace_back(length);
      for (Index i = 0; i < length; ++i)
        row[i] = std::accumulate(first + i * block, first + (i + 1) * block, 0.0) / block - means.back();
    }
    const double mean = std::reduce(means.begin(), means.end()) / count();
    for (const double one : means) between += (one - mean) * (one - mean) / (count() - 1);
  }

  double count() const { return static_cast<double>(rows.size()); }
  double within() const { return covariance(0) * length / (length - 1); }
  double pooled_variance() const { return covariance(0) + between; }

  double covariance(Index lag) const {
    double sum = 0;
    for (const std::vector<double>& row : rows)
      sum += std::transform_reduce(row.begin() + lag, row.end(), row.begin(), 0.0);
    return sum / (count() * length);
  }

  /// Adds correlations in pairs while they stay positive and keep falling (Geyer, 1992).
  double variance_of_mean() const {
    const double variance = pooled_variance();
    const double lost = variance - within();
    double sum = -variance;
    double pair = std::numeric_limits<double>::infinity();
    for (Index lag = 0; lag + 1 < length; lag += 2) {
      pair = std::min(pair, 2 * lost + covariance(lag) + covariance(lag + 1));
      if (pair <= 0) break;
      sum += 2 * pair;
    }
    return sum / (count() * length);
  }

  Index length;
  std::vector<std::vector<double>> rows;
  double between = 0;
};

}  // namespace

Mixing mixing_of(const Array<float>& samples) {
  constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
  if (samples.columns() < 4) return {.r_hat = unknown, .ess = unknown};
  const Halves halves(samples, 1);
  const double variance = halves.pooled_variance();
  if (variance == 0) return {.r_hat = unknown, .ess = unknown};

  // A chain that hardly moves needs every lag, so long ones are taken in blocks, which have the same mean.
  constexpr Index most_lags = 5000;
  const double of_mean = Halves(samples, ceil_div(halves.length, most_lags)).variance_of_mean();
  return {.r_hat = std::sqrt(variance / halves.within()),
          .ess = variance / std::max(of_mean, variance / static_cast<double>(samples.size()))};
}

}  // namespace gpuduel
