#include "algorithms/gibbs/chains.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "algorithms/gibbs/mixing.hpp"

namespace gpuduel {
namespace {

/// Each slot has its own totals of theta, so the more rows, the fewer slots.
int slots_for(int chains, Index rows) {
  auto slots = static_cast<int>(std::clamp<Index>((Index{1} << 20) / rows, 1, chains));
  while (chains % slots != 0) --slots;
  return slots;
}

float float_below(double bound) {
  const auto nearest = static_cast<float>(bound);
  return nearest < bound ? nearest : std::nextafter(nearest, 0.0F);
}

double mean_of(const Array<float>& samples) {
  return std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size());
}

Array<float> to_floats(const Array<double>& values) {
  return std::vector<float>(values.begin(), values.end());
}

}  // namespace

ChainPlan::ChainPlan(const Gibbs::Input& shapes)
    : rows(shapes.counts.size()),
      chains(shapes.chains),
      slots(slots_for(chains, rows)),
      burn_in(shapes.burn_in),
      sweeps(shapes.burn_in + shapes.iterations),
      most_alpha(float_below(shapes.a0)),
      most_beta(float_below(shapes.b0)),
      seed(shapes.seed) {}

std::vector<ChainState> ChainPlan::starts() const {
  const auto step = static_cast<float>(1 / std::sqrt(rows));
  std::vector<ChainState> states;
  for (int chain = 0; chain < chains; ++chain) {
    const float apart = chains == 1 ? 1 : std::pow(3.0F, static_cast<float>(2.0 * chain / (chains - 1) - 1));
    states.push_back({.alpha = std::min(1.0F, most_alpha / 4) * apart,
                      .beta = std::min(1.0F, most_beta / 4) / apart,
                      .alpha_step = 2 * step,
                      .joint_step = 3 * step});
  }
  return states;
}

std::vector<Index> ChainPlan::levels_of_sums(Index count, Index fan_in) {
  std::vector<Index> levels{count};
  while (levels.back() > std::max<Index>(fan_in, 16)) levels.push_back(ceil_div(levels.back(), fan_in));
  return levels;
}

Gibbs::Output describe_samples(const Array<float>& alphas, const Array<float>& betas) {
  const Mixing alpha = mixing_of(alphas);
  const Mixing beta = mixing_of(betas);
  return {.alpha_mean = mean_of(alphas),
          .beta_mean = mean_of(betas),
          .alpha_samples = alphas,
          .beta_samples = betas,
          .r_hat = {alpha.r_hat, beta.r_hat},
          .ess = {alpha.ess, beta.ess}};
}

void ChainsJob::upload(const Input& input) {
  std::vector<float> starts;
  for (const ChainState& state : plan_.starts())
    starts.insert(starts.end(), {state.alpha, state.beta, state.alpha_step, state.joint_step});
  send(to_floats(input.counts), to_floats(input.exposures), std::move(starts));
}

void ChainsJob::compute() {
  start();
  for (int first = 0; first < plan_.chains; first += plan_.slots) run_chains(first);
  const std::vector<ChainState> history = finish();

  std::vector<float> alphas;
  std::vector<float> betas;
  std::vector<float> steps;
  for (int chain = 0; chain < plan_.chains; ++chain) {
    const ChainState& first_kept = history[Index{plan_.burn_in} * plan_.chains + chain];
    steps.insert(steps.end(), {first_kept.alpha_step, first_kept.joint_step});
    for (Index sweep = plan_.burn_in; sweep < plan_.sweeps; ++sweep) {
      alphas.push_back(history[sweep * plan_.chains + chain].alpha);
      betas.push_back(history[sweep * plan_.chains + chain].beta);
    }
  }
  const Shape shape{plan_.chains, plan_.sweeps - plan_.burn_in};
  described_ = describe_samples({shape, std::move(alphas)}, {shape, std::move(betas)});
  described_.step_sizes = {{plan_.chains, 2}, std::move(steps)};
}

ChainsJob::Output ChainsJob::download() {
  Output output = described_;
  output.theta_mean = theta_means();
  return output;
}

}  // namespace gpuduel
