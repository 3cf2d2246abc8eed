// The sampler in plain double arithmetic; docs/algorithms/gibbs.md explains each step.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include <gpuduel/reference.hpp>

#include "algorithms/gibbs/chains.hpp"
#include "numerics/philox.hpp"

namespace gpuduel {

/// The random numbers of one attempt at one draw.
class RandomNumbers {
 public:
  RandomNumbers(RandomWords counter, std::uint64_t seed) : words_(philox(counter, seed)) {}

  double normal() const {
    return std::sqrt(-2 * log_uniform(0)) * std::cos(2 * std::numbers::pi * (uniform(1) - 0.5));
  }
  double log_uniform(int word) const { return std::log(uniform(word)); }
  bool accepts(double log_chance) const { return log_uniform(2) < log_chance; }

  /// The log of a Gamma(shape, 1) draw, unless it is rejected (Marsaglia and Tsang, 2000).
  std::optional<double> log_gamma(double shape) const {
    const double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
    const double t = normal() / std::sqrt(9 * d);
    if (t <= -1) return {};
    const double log_root = std::log1p(t);
    if (!accepts(3 * d * (log_root - t + t * t / 2 - t * t * t / 3))) return {};
    return std::log(d) + 3 * log_root + (shape < 1 ? log_uniform(3) / shape : 0);
  }

 private:
  double uniform(int word) const { return (words_[word] + 0.5) * 0x1p-32; }

  RandomWords words_;
};

class ReferenceChain {
 public:
  ReferenceChain(const Gibbs::Input& input, int chain)
      : input_(input), plan_(input), chain_(chain), state_(plan_.starts()[chain]), log_thetas_(plan_.rows) {}

  const ChainState& state() const { return state_; }

  /// The next sweep will be this one, from this state.
  void jump_to(int sweep, const ChainState& state) {
    sweep_ = sweep;
    state_ = state;
  }

  /// After the burn-in, adds each theta to its total.
  void sweep(std::vector<double>& totals) {
    parallel_for(plan_.rows, 200, [&](Index begin, Index end) {
      for (Index row = begin; row < end; ++row) log_thetas_[row] = draw_log_theta(row);
    });
    sum_ = sum_of_logs_ = 0;
    for (Index row = 0; row < plan_.rows; ++row) {
      const double theta = std::exp(log_thetas_[row]);
      sum_ += theta;
      sum_of_logs_ += log_thetas_[row];
      if (sweep_ >= plan_.burn_in) totals[row] += theta;
    }
    metropolis(alpha_attempt, state_.alpha_step);
    draw_beta();
    metropolis(joint_attempt, state_.joint_step);
    ++sweep_;
  }

 private:
  RandomNumbers randoms_for(Index row, std::uint32_t attempt) const {
    return {{static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(sweep_), chain_, attempt},
            plan_.seed};
  }

  double draw_log_theta(Index row) const {
    std::optional<double> drawn;
    for (std::uint32_t attempt = 0; !drawn; ++attempt)
      drawn = randoms_for(row, attempt).log_gamma(input_.counts[row] + state_.alpha);
    return *drawn - std::log(input_.exposures[row] + state_.beta);
  }

  double log_density(double alpha, double beta) const {
    return alpha * sum_of_logs_ + plan_.rows * (alpha * std::log(beta) - std::lgamma(alpha)) - beta * sum_;
  }

  void metropolis(std::uint32_t attempt, float& step) {
    const bool is_joint = attempt == joint_attempt;
    const RandomNumbers drawn = randoms_for(no_row, attempt);
    const double z = step * drawn.normal();
    const auto alpha = static_cast<float>(state_.alpha * std::exp(z));
    const auto beta = static_cast<float>(is_joint ? state_.beta * std::exp(z) : state_.beta);
    const bool accepted = alpha <= plan_.most_alpha && beta <= plan_.most_beta &&
                          drawn.accepts(log_density(alpha, beta) - log_density(state_.alpha, state_.beta) +
                                        (is_joint ? 2 : 1) * z);
    if (accepted) {
      state_.alpha = alpha;
      state_.beta = beta;
    }
    if (sweep_ < plan_.burn_in)
      step = std::min<double>(most_step_size,
                              step * std::exp(((accepted ? 1 : 0) - 0.35) / std::sqrt(1 + sweep_ / 16.0)));
  }

  void draw_beta() {
    const double shape = static_cast<double>(plan_.rows) * state_.alpha + 1;
    const double cut = sum_ * plan_.most_beta;
    std::optional<double> log_share;
    for (std::uint32_t attempt = first_beta_attempt; !log_share || *log_share > 0; ++attempt) {
      const RandomNumbers drawn = randoms_for(no_row, attempt);
      if (shape - cut > std::sqrt(shape) / 2) {
        const double w = drawn.log_uniform(0) / (shape - cut);
        log_share = drawn.accepts(-cut * (std::expm1(w) - w)) ? std::optional(w) : std::nullopt;
      } else {
        log_share = drawn.log_gamma(shape);
        if (log_share) *log_share -= std::log(cut);
      }
    }
    state_.beta = static_cast<float>(plan_.most_beta * std::exp(*log_share));
  }

  const Gibbs::Input& input_;
  ChainPlan plan_;
  std::uint32_t chain_;
  ChainState state_;
  std::vector<double> log_thetas_;
  int sweep_ = 0;
  double sum_ = 0;
  double sum_of_logs_ = 0;
};

inline Gibbs::Output sample_on_cpu(const Gibbs::Input& input) {
  std::vector<double> totals(input.counts.size());
  std::vector<float> alphas;
  std::vector<float> betas;
  std::vector<float> steps;
  for (int index = 0; index < input.chains; ++index) {
    ReferenceChain chain(input, index);
    for (int sweep = -input.burn_in; sweep < input.iterations; ++sweep) {
      if (sweep >= 0) {
        alphas.push_back(chain.state().alpha);
        betas.push_back(chain.state().beta);
      }
      chain.sweep(totals);
    }
    steps.insert(steps.end(), {chain.state().alpha_step, chain.state().joint_step});
  }
  for (double& total : totals) total /= static_cast<double>(alphas.size());
  const Shape shape{input.chains, input.iterations};
  Gibbs::Output output = describe_samples({shape, std::move(alphas)}, {shape, std::move(betas)});
  output.theta_mean = std::move(totals);
  output.step_sizes = {{input.chains, 2}, std::move(steps)};
  return output;
}

}  // namespace gpuduel
