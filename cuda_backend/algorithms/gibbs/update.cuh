// The serial part of a sweep: new values of alpha and beta, from two sums over the thetas.
// shaders/gibbs/update.frag is the twin.
#pragma once

#include "algorithms/gibbs/chains.hpp"
#include "algorithms/gibbs/gamma.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

struct alignas(16) ThetaSums {
  double values;
  double logs;

  __device__ ThetaSums operator+(const ThetaSums& other) const {
    return {values + other.values, logs + other.logs};
  }
};

class ChainUpdate {
 public:
  __device__ ChainUpdate(const ChainPlan& plan, int sweep, int chain, ThetaSums sums)
      : plan_(plan), sweep_(sweep), chain_(chain), sums_(sums), rows_(static_cast<double>(plan.rows)) {}

  __device__ ChainState operator()(ChainState state) const {
    metropolis(state, state.alpha_step, alpha_attempt);
    state.beta = draw_beta(state);
    metropolis(state, state.joint_step, joint_attempt);
    return state;
  }

 private:
  __device__ RandomNumbers randoms_for(std::uint32_t attempt) const {
    return {philox({no_row, sweep_, chain_, attempt}, plan_.seed)};
  }

  /// Stirling's series, from eight further on. With no branch, two of these overlap in one thread.
  __device__ static double log_gamma(double x) {
    const double skipped = (x * (x + 1)) * ((x + 2) * (x + 3)) * (((x + 4) * (x + 5)) * ((x + 6) * (x + 7)));
    const double far = x + 8;
    const double r = 1 / far;
    const double series = r * (1.0 / 12 - r * r * (1.0 / 360 - r * r * (1.0 / 1260 - r * r * (1.0 / 1680))));
    return (far - 0.5) * log(far) - far + 0.91893853320467274 + series - log(skipped);
  }

  /// In double: with a million rows, floats would miss the difference of two of these by more than 1.
  __device__ double log_density(double alpha, double beta) const {
    return alpha * sums_.logs + rows_ * (alpha * log(beta) - log_gamma(alpha)) - beta * sums_.values;
  }

  /// A random walk on log alpha, which in the joint step takes log beta along.
  __device__ void metropolis(ChainState& state, float& step, std::uint32_t attempt) const {
    const bool is_joint = attempt == joint_attempt;
    const RandomNumbers drawn = randoms_for(attempt);
    const float z = step * drawn.normal();
    const float alpha = state.alpha * expf(z);
    const float beta = is_joint ? state.beta * expf(z) : state.beta;
    const double log_ratio =
        log_density(alpha, beta) - log_density(state.alpha, state.beta) + (is_joint ? 2 * z : z);
    const bool accepted =
        alpha <= plan_.most_alpha && beta <= plan_.most_beta && drawn.log_uniform(2) < log_ratio;
    if (accepted) {
      state.alpha = alpha;
      state.beta = beta;
    }
    if (sweep_ < plan_.burn_in)
      step = fminf(most_step_size,
                   step * __expf((accepted ? 0.65F : -0.35F) * rsqrtf(1 + static_cast<float>(sweep_) / 16)));
  }

  /// Where b0 cuts off most of the Gamma, w = log(beta / b0) is drawn under the tangent at b0 instead. Either
  /// way a third of the attempts succeed, and keeping the old beta if none does is still a valid step.
  __device__ float draw_beta(const ChainState& state) const {
    constexpr std::uint32_t most_attempts = 64;
    const double shape = rows_ * state.alpha + 1;
    const double cut = sums_.values * plan_.most_beta;
    const bool is_cut_hard = shape > cut && 4 * (shape - cut) * (shape - cut) > shape;
    for (std::uint32_t attempt = first_beta_attempt; attempt < most_attempts; ++attempt) {
      const RandomNumbers drawn = randoms_for(attempt);
      if (is_cut_hard) {
        const float w = fminf(drawn.log_uniform(0), 0) / static_cast<float>(shape - cut);
        const float bend =
            w > -0.1F ? w * w * (0.5F + w * (1.0F / 6 + w * (1.0F / 24 + w / 120))) : expf(w) - 1 - w;
        if (drawn.log_uniform(2) < -cut * bend) return plan_.most_beta * fminf(expf(w), 1);
      } else {
        const auto beta = static_cast<float>(try_gamma(static_cast<float>(shape), drawn) / sums_.values);
        if (beta > 0 && beta <= plan_.most_beta) return beta;
      }
    }
    return state.beta;
  }

  const ChainPlan& plan_;
  std::uint32_t sweep_;
  std::uint32_t chain_;
  ThetaSums sums_;
  double rows_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET
