#pragma once

#include <cstdint>
#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// Samples the posterior of count ~ Poisson(exposure * theta), with theta ~ Gamma(shape alpha, rate beta),
/// alpha ~ Uniform(0, a0) and beta ~ Uniform(0, b0).
struct Gibbs {
  static constexpr std::string_view name = "gibbs";

  struct Input {
    Array<double> counts;
    Array<double> exposures;
    double a0 = 100;
    double b0 = 100;
    /// The sweeps that each chain keeps, after its burn-in.
    std::int32_t iterations = 10'000;
    std::int32_t burn_in = 1000;
    std::int32_t chains = 4;
    std::uint64_t seed = 1;
  };

  struct Output {
    /// For each row, the mean of its kept draws.
    Array<double> theta_mean;
    double alpha_mean = 0;
    double beta_mean = 0;
    /// One row for each chain: the values from which each kept sweep drew its thetas.
    Array<float> alpha_samples;
    Array<float> beta_samples;
    /// Split R-hat and the effective sample size, of alpha and of beta. NaN with under four iterations.
    Array<double> r_hat;
    Array<double> ess;
    /// One row for each chain: the sizes of alpha's step and of the joint step, after the burn-in. A sampler
    /// with sweeps or random numbers of its own leaves this empty.
    Array<float> step_sizes;
  };

  static Algorithm contract();

  /// For each row, the 2.5% and 97.5% quantiles of its theta's posterior.
  static Array<double> theta_intervals(const Input& input, const Output& output);
};

}  // namespace gpuduel
