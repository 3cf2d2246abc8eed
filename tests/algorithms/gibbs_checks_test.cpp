// The `consistent` rule, tried on right and wrong samplers.
#include <gpuduel/algorithms/gibbs.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <cmath>
#include <random>

#include "algorithms/gibbs/reference.hpp"
#include "gibbs_rows.hpp"
#include "support/planted_variant.hpp"

namespace gpuduel {
namespace {

using testing::contains;

enum class Fault { none, scale_for_rate, no_rejection, no_jacobian, clamped_beta };

/// A sampler with other random numbers and other methods than any variant's.
Gibbs::Output sample_with(Fault fault, const Gibbs::Input& input) {
  std::mt19937_64 bits(input.seed);
  const auto gamma = [&](double shape, double rate) {
    return std::gamma_distribution(shape, fault == Fault::scale_for_rate ? rate : 1 / rate)(bits);
  };
  const auto rows = static_cast<double>(input.counts.size());
  std::vector<double> means(input.counts.size());
  std::vector<float> alphas;
  std::vector<float> betas;
  double alpha = 0.3;
  double beta = 0.3;
  const int kept = input.chains * input.iterations;
  for (int sweep = -input.burn_in; sweep < kept; ++sweep) {
    if (sweep >= 0) alphas.push_back(alpha), betas.push_back(beta);
    double sum = 0;
    double logs = 0;
    for (Index row = 0; row < input.counts.size(); ++row) {
      const double theta = std::max(gamma(input.counts[row] + alpha, input.exposures[row] + beta), 1e-300);
      sum += theta;
      logs += std::log(theta);
      means[row] += sweep >= 0 ? theta / kept : 0;
    }
    const auto density = [&](double a, double b) {
      return a * logs + rows * (a * std::log(b) - std::lgamma(a)) - b * sum;
    };
    for (const int joint : {0, 1}) {
      const double z = std::normal_distribution(0.0, 0.8)(bits);
      const double a = alpha * std::exp(z);
      const double b = beta * std::exp(joint * z);
      const double ratio =
          density(a, b) - density(alpha, beta) + (fault == Fault::no_jacobian ? 0 : (1 + joint) * z);
      const bool accepts = fault == Fault::no_rejection || -std::exponential_distribution()(bits) < ratio;
      if (accepts && a < input.a0 && b < input.b0 && a > 1e-3) std::tie(alpha, beta) = std::pair(a, b);
    }
    const double drawn = gamma(rows * alpha + 1, sum);
    if (drawn < input.b0 || fault == Fault::clamped_beta) beta = std::min(drawn, 0.9999 * input.b0);
  }
  const Shape shape{input.chains, input.iterations};
  Gibbs::Output output = describe_samples({shape, alphas}, {shape, betas});
  output.theta_mean = means;
  return output;
}

TEST_CASE("gibbs: the consistent rule passes right samplers and fails wrong ones", "[gibbs]") {
  Gibbs::Input input = dozens(12);
  input.b0 = 1;
  input.iterations = 2500;
  const Algorithm gibbs = Gibbs::contract();
  Checker checker(gibbs, input);
  for (input.seed = 1; input.seed <= 20; ++input.seed)
    CHECK(checker.check(sample_with(Fault::none, input)).describe() == "consistent");

  const auto complaint = [&](Fault fault) { return checker.check(sample_with(fault, input)).describe(); };
  CHECK_THAT(complaint(Fault::scale_for_rate), contains("theta_mean"));
  CHECK_THAT(complaint(Fault::no_rejection), contains("of alpha_samples"));
  CHECK_THAT(complaint(Fault::no_jacobian), contains("of alpha_samples"));
  CHECK_THAT(complaint(Fault::clamped_beta), contains("a_samples"));

  Gibbs::Output flattered = sample_with(Fault::none, input);
  flattered.ess = {1e4, 1e4};
  CHECK_THAT(checker.check(flattered).describe(), contains("ess"));
  CHECK_THAT(checker.check(Gibbs::Output{}).describe(), contains("alpha_samples"));
}

TEST_CASE("gibbs: short chains from other random numbers are neither right nor wrong", "[gibbs]") {
  Gibbs::Input input = dozens(GENERATE(12, 5000));
  input.chains = 1;
  input.burn_in = GENERATE(0, 5);
  input.iterations = 20;
  const Verdict verdict = check<Gibbs>(input, sample_with(Fault::none, input));
  CHECK(!verdict.mismatch);
  CHECK_THAT(verdict.unchecked, contains("raise --burn-in"));
}

enum class Update { right, frozen, swapped, alpha_frozen, always_accepted };

/// The last two keep beta / alpha as the right sweep leaves it, so only the replay can catch them.
ChainState updated(Update update, const ChainState& from, ChainState to, std::uint32_t sweep,
                   std::uint64_t seed) {
  const auto with_alpha = [&](double alpha) {
    to.beta = static_cast<float>(to.beta * alpha / to.alpha);
    to.alpha = static_cast<float>(alpha);
  };
  const auto normal = [&](std::uint32_t attempt) {
    return RandomNumbers({no_row, sweep, 0, attempt}, seed).normal();
  };
  if (update == Update::frozen) return from;
  if (update == Update::swapped) std::swap(to.alpha, to.beta);
  if (update == Update::alpha_frozen) with_alpha(from.alpha);
  if (update == Update::always_accepted)
    with_alpha(from.alpha *
               std::exp(from.alpha_step * normal(alpha_attempt) + from.joint_step * normal(joint_attempt)));
  return to;
}

/// One chain with no burn-in, whose thetas are right for its samples whatever those are.
Gibbs::Output sample_with(Update update, const Gibbs::Input& input) {
  ReferenceChain chain(input, 0);
  std::vector<double> means(input.counts.size());
  std::vector<float> alphas;
  std::vector<float> betas;
  for (int sweep = 0; sweep < input.iterations; ++sweep) {
    const ChainState from = chain.state();
    alphas.push_back(from.alpha);
    betas.push_back(from.beta);
    chain.sweep(means);
    chain.jump_to(sweep + 1, updated(update, from, chain.state(), sweep, input.seed));
  }
  for (double& mean : means) mean /= input.iterations;
  const Shape shape{1, input.iterations};
  Gibbs::Output output = describe_samples({shape, alphas}, {shape, betas});
  output.theta_mean = means;
  output.step_sizes = {{1, 2}, {chain.state().alpha_step, chain.state().joint_step}};
  return output;
}

testing::Outcome compare_with(Update update, const std::string& options) {
  return testing::compare_planted<Gibbs>(
      Gibbs::contract(), options, [update](const Gibbs::Input& input) { return sample_with(update, input); });
}

TEST_CASE("gibbs: compare catches wrong updates in chains that have not mixed", "[gibbs]") {
  const std::string options = "--size 4096 --chains 1 --burn-in 0 --iterations 40";
  const testing::Outcome right = compare_with(Update::right, options);
  CHECK(right.code == 0);
  CHECK_THAT(right.out, contains("39 of 39 replayed sweeps match"));
  for (const Update update :
       {Update::frozen, Update::swapped, Update::alpha_frozen, Update::always_accepted}) {
    CAPTURE(update);
    const testing::Outcome wrong = compare_with(update, options);
    CHECK(wrong.code == 1);
    CHECK_THAT(wrong.out, contains("a_samples[0,"));
  }
}

/// It takes minutes, so it runs only when asked for by its tag.
TEST_CASE("gibbs: compare catches frozen and swapped chains at the headline preset", "[.][gibbs-headline]") {
  const testing::Outcome outcome =
      compare_with(GENERATE(Update::frozen, Update::swapped), "--preset headline");
  CHECK(outcome.code == 1);
  CHECK_THAT(outcome.out, contains("beta_samples[0,"));
}

TEST_CASE("gibbs: no step sizes excuse a frozen chain", "[gibbs]") {
  Gibbs::Input input = dozens(12);
  input.chains = 1;
  input.burn_in = 0;
  input.iterations = 30;
  const auto complaint = [&](Update update, const Array<float>& step_sizes) {
    Gibbs::Output output = sample_with(update, input);
    output.step_sizes = step_sizes;
    return check<Gibbs>(input, output).describe();
  };
  CHECK_THAT(complaint(Update::alpha_frozen, {{1, 2}, {0, 0}}), contains("step_sizes[0,0]"));
  CHECK_THAT(complaint(Update::frozen, {}), contains("expected a new draw"));

  input.burn_in = 3;
  Gibbs::Output output = sample_on_cpu(input);
  CHECK(check<Gibbs>(input, output).ok());
  output.step_sizes = {{1, 2}, {output.step_sizes[0], 1e-9F}};
  CHECK_THAT(check<Gibbs>(input, output).describe(), contains("step_sizes[0,1]"));
}

TEST_CASE("gibbs: a run of one iteration claims no replay", "[gibbs]") {
  const testing::Outcome outcome =
      testing::command("compare gibbs --size 9 --burn-in 3 --iterations 1 --on cuda-sim --budget 0");
  CHECK(outcome.code == 0);
  CHECK_THAT(outcome.out, contains("only sample is the reference's") && !contains("replayed"));
}

}  // namespace
}  // namespace gpuduel
