#include "algorithms/gibbs/theta_posterior.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include <gpuduel/reference.hpp>

namespace gpuduel {
namespace {

/// The chance that theta is at most some value, and its derivative by the value's logarithm.
struct Chance {
  double below = 0;
  double slope = 0;
};

class GammaDistribution {
 public:
  GammaDistribution(double shape, double rate) : shape_(shape), log_rate_(std::log(rate)) {
    int sign = 0;
    log_gamma_ = lgamma_r(shape, &sign);  // std::lgamma writes a global.
  }

  double mean() const { return shape_ / std::exp(log_rate_); }

  Chance at(double log_theta) const {
    const double log_x = log_rate_ + log_theta;
    const double x = std::exp(log_x);
    if (shape_ > 400) return nearly_normal(x);
    if (x > shape_ + 10 * std::sqrt(shape_) + 30) return {.below = 1};
    // The power series of the incomplete gamma function.
    double term = 1 / shape_;
    double sum = term;
    for (int n = 1; term > 1e-10 * sum; ++n) {
      term *= x / (shape_ + n);
      sum += term;
    }
    const double slope = std::exp(shape_ * log_x - x - log_gamma_);
    return {.below = slope * sum, .slope = slope};
  }

 private:
  /// Wilson and Hilferty (1931): the cube root of a gamma variable is nearly normal.
  Chance nearly_normal(double x) const {
    const double root = std::cbrt(x / shape_);
    const double z = 3 * std::sqrt(shape_) * (root - 1 + 1 / (9 * shape_));
    return {.below = std::erfc(-z / std::numbers::sqrt2) / 2,
            .slope = std::exp(-z * z / 2) * root * std::sqrt(shape_ / (2 * std::numbers::pi))};
  }

  double shape_;
  double log_rate_;
  double log_gamma_;
};

/// Newton's method on the logarithm, which halves its bracket whenever a step would leave it.
double quantile_of_mixture(const std::vector<GammaDistribution>& parts, double share) {
  const double weight = 1 / static_cast<double>(parts.size());
  const auto chance_at = [&](double log_theta) {
    Chance all;
    for (const GammaDistribution& part : parts) {
      const Chance one = part.at(log_theta);
      all = {all.below + weight * one.below, all.slope + weight * one.slope};
    }
    return all;
  };
  double low = -600;
  double high = 600;
  if (chance_at(low).below >= share) return 0;
  double guess = std::log(parts[parts.size() / 2].mean());
  for (int step = 0; step < 100; ++step) {
    const Chance chance = chance_at(guess);
    if (std::abs(chance.below - share) < 1e-6) break;
    (chance.below < share ? low : high) = guess;
    guess += (share - chance.below) / chance.slope;
    const bool is_inside = low < guess && guess < high;
    if (!is_inside) guess = std::midpoint(low, high);
  }
  return std::exp(guess);
}

}  // namespace

ThetaPosterior::ThetaPosterior(const Gibbs::Input& input, const Gibbs::Output& output)
    : counts_(input.counts), exposures_(input.exposures) {
  // More rows pin alpha and beta down more closely, so fewer samples of them give the same accuracy.
  const Index all = output.alpha_samples.size();
  const Index taken = std::min(all, std::clamp<Index>(50'000 / counts_.size(), 8, 2000));
  for (Index i = 0; i < taken; ++i) {
    const Index sample = (2 * i + 1) * all / (2 * taken);
    samples_.push_back({output.alpha_samples[sample], output.beta_samples[sample]});
  }
}

std::array<double, 2> ThetaPosterior::interval(Index row) const {
  std::vector<GammaDistribution> parts;
  parts.reserve(samples_.size());
  for (const auto& [alpha, beta] : samples_) parts.emplace_back(counts_[row] + alpha, exposures_[row] + beta);
  return {quantile_of_mixture(parts, 0.025), quantile_of_mixture(parts, 0.975)};
}

Array<double> Gibbs::theta_intervals(const Input& input, const Output& output) {
  const ThetaPosterior posterior(input, output);
  const Index rows = input.counts.size();
  std::vector<double> ends(2 * rows);
  parallel_for(rows, 100'000, [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) std::ranges::copy(posterior.interval(row), &ends[2 * row]);
  });
  return {{rows, 2}, std::move(ends)};
}

}  // namespace gpuduel
