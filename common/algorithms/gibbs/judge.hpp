// The `consistent` rule; docs/algorithms/gibbs.md derives its bounds.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <gpuduel/reference.hpp>
#include <gpuduel/verdict.hpp>

#include "algorithms/gibbs/gamma_sum.hpp"
#include "algorithms/gibbs/mixing.hpp"
#include "algorithms/gibbs/posterior.hpp"
#include "algorithms/gibbs/reference.hpp"
#include "algorithms/gibbs/sweep_checks.hpp"

namespace gpuduel {

class GibbsJudge {
 public:
  explicit GibbsJudge(const Gibbs::Input& input)
      : input_(input),
        reference_(sample_on_cpu(needed_of(input))),
        has_mixed_(std::ranges::all_of(reference_.ess, [](double ess) { return ess >= least_ess; })) {
    if (has_mixed_) {
      const Posterior posterior(input);
      for (const Posterior::Parameter parameter : {Posterior::alpha, Posterior::beta})
        expect_posterior(parameter, posterior, samples_of(reference_, parameter));
    } else if (input.burn_in > 0) {
      for (const Posterior::Parameter parameter : {Posterior::alpha, Posterior::beta})
        expect_neighbourhood(parameter, samples_of(reference_, parameter));
    }
  }

  Verdict operator()(const Gibbs::Output& output) const {
    for (const auto check :
         {&GibbsJudge::check_support, &GibbsJudge::check_thetas, &GibbsJudge::check_averages}) {
      if (Verdict verdict = (this->*check)(output); !verdict.ok()) return verdict;
    }
    if (Verdict verdict = check_summaries(output); !verdict.ok()) return verdict;
    return check_sweeps(output);
  }

 private:
  static constexpr double least_ess = 100;
  static constexpr const char* sample_names[] = {"alpha_samples", "beta_samples"};

  /// What the average of a function of one parameter's samples must be.
  struct Average {
    Posterior::Parameter parameter;
    const char* name;
    std::function<double(double)> function;
    double expected;
    double bound;
  };

  /// A run with too few samples ever to mix, and no burn-in, needs only its starts from the reference.
  static Gibbs::Input needed_of(Gibbs::Input input) {
    if (input.burn_in == 0 && input.chains * input.iterations <= least_ess) input.iterations = 1;
    return input;
  }

  static const Array<float>& samples_of(const Gibbs::Output& output, Posterior::Parameter parameter) {
    return parameter == Posterior::alpha ? output.alpha_samples : output.beta_samples;
  }

  static Verdict compare_number(const std::string& name, double expected, double bound, double got) {
    return compare_within(name, Array<double>(Shape{}, std::vector{expected}), {&bound, 1},
                          AnyArray::from_scalar(got));
  }

  /// Bounded functions, because a rare trip into a long tail would throw a plain mean. The reference says how
  /// well a right sampler mixes, so a wrong one cannot widen its own bound.
  void expect_posterior(Posterior::Parameter parameter, const Posterior& posterior,
                        const Array<float>& reference) {
    const Posterior::Moments logs =
        posterior.moments(parameter, [](double value) { return std::log(value); });
    const auto place = [logs](double value) {
      return std::tanh((std::log(value) - logs.mean) / logs.deviation);
    };
    const auto expect = [&](const char* name, const std::function<double(double)>& function) {
      std::vector<float> values(reference.size());
      std::ranges::transform(reference, values.begin(), function);
      const double ess = std::fmax(mixing_of({reference.shape(), std::move(values)}).ess, 1);
      const Posterior::Moments exact = posterior.moments(parameter, function);
      averages_.push_back(
          {parameter, name, function, exact.mean, exact.deviation * (0.01 + 7 / std::sqrt(ess))});
    };
    expect("place", place);
    expect("spread", [place](double value) { return place(value) * place(value); });
  }

  /// The burn-in leaves no samples to replay. It must at least end in the region that the reference saw.
  void expect_neighbourhood(Posterior::Parameter parameter, const Array<float>& reference) {
    std::vector<float> seen = reference.to_vector();
    for (const ChainState& start : ChainPlan(input_).starts())
      seen.push_back(parameter == Posterior::alpha ? start.alpha : start.beta);
    const auto [low, high] = std::ranges::minmax(seen);
    const auto log = [](double value) { return std::log(value); };
    averages_.push_back({parameter, "mean log", log, (log(low) + log(high)) / 2,
                         log(high) - log(low) + 1 + 16 / std::sqrt(input_.counts.size())});
  }

  Verdict check_support(const Gibbs::Output& output) const {
    for (const Posterior::Parameter parameter : {Posterior::alpha, Posterior::beta}) {
      const Array<float>& samples = samples_of(output, parameter);
      const double end = parameter == Posterior::alpha ? input_.a0 : input_.b0;
      Mismatch wrong{.output = sample_names[parameter],
                     .expected = fmt::format("{} rows of {} values between 0 and {}", input_.chains,
                                             input_.iterations, end),
                     .got = "another shape"};
      if (samples.shape() != Shape{input_.chains, input_.iterations}) return {.mismatch = wrong};
      const float* const outside =
          std::ranges::find_if_not(samples, [&](float x) { return x > 0 && x < end; });
      if (outside == samples.end()) continue;
      wrong.got = to_text(*outside);
      return {.mismatch = wrong};
    }
    return {};
  }

  /// Given the output's own alphas and betas, each theta's mean is known whether or not the chains have
  /// mixed.
  Verdict check_thetas(const Gibbs::Output& output) const {
    const Index draws = output.alpha_samples.size();
    std::vector<GammaSum> sums(input_.counts.size());
    parallel_for(std::ssize(sums), 10 * draws, [&](Index begin, Index end) {
      for (Index row = begin; row < end; ++row) {
        for (Index i = 0; i < draws; ++i) {
          sums[row].add(GammaSum::of_one(input_.counts[row] + output.alpha_samples[i],
                                         input_.exposures[row] + output.beta_samples[i]),
                        1.0 / draws);
        }
      }
    });
    std::vector<double> means(sums.size());
    std::vector<double> bounds(sums.size());
    std::ranges::transform(sums, means.begin(), &GammaSum::mean);
    std::ranges::transform(sums, bounds.begin(), &GammaSum::bound);
    if (Verdict verdict = compare_within("theta_mean", means, bounds, output.theta_mean); !verdict.ok())
      return verdict;

    // All rows together show a bias that is too small for any one.
    GammaSum all;
    double got = 0;
    for (Index row = 0; row < std::ssize(sums); ++row) {
      all.add(sums[row], 1 / (sums[row].largest_scale));
      got += output.theta_mean[row] / sums[row].largest_scale;
    }
    return compare_number("the weighted sum of theta_mean", all.mean, all.bound(), got);
  }

  Verdict check_averages(const Gibbs::Output& output) const {
    for (const Average& average : averages_) {
      const Array<float>& samples = samples_of(output, average.parameter);
      const double sum =
          std::transform_reduce(samples.begin(), samples.end(), 0.0, std::plus(), average.function);
      Verdict verdict =
          compare_number(fmt::format("the {} of {}", average.name, sample_names[average.parameter]),
                         average.expected, average.bound, sum / samples.size());
      if (!verdict.ok()) return verdict;
    }
    return {};
  }

  static Verdict check_summaries(const Gibbs::Output& output) {
    const Gibbs::Output due = describe_samples(output.alpha_samples, output.beta_samples);
    for (const Verdict& verdict :
         {compare_number("alpha_mean", due.alpha_mean, 1e-6 * due.alpha_mean, output.alpha_mean),
          compare_number("beta_mean", due.beta_mean, 1e-6 * due.beta_mean, output.beta_mean),
          compare_identical("r_hat", due.r_hat, output.r_hat),
          compare_identical("ess", due.ess, output.ess)}) {
      if (!verdict.ok()) return verdict;
    }
    return {};
  }

  /// Chains that meet the posterior may come from any sampler. Others pass only if their sweeps replay.
  Verdict check_sweeps(const Gibbs::Output& output) const {
    if (has_mixed_ && output.step_sizes.size() == 0) return {};
    if (has_mixed_) return {.mismatch = replay_sweeps(input_, reference_, output).mismatch};
    const Verdict betas = check_beta_draws(input_, output);
    return betas.ok() ? replay_sweeps(input_, reference_, output) : betas;
  }

  Gibbs::Input input_;
  Gibbs::Output reference_;
  /// Of the reference, so that no output can choose its own check.
  bool has_mixed_;
  std::vector<Average> averages_;
};

}  // namespace gpuduel
