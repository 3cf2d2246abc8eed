#include <gpuduel/algorithms/gibbs.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <cmath>
#include <set>

#include "algorithms/gibbs/mixing.hpp"
#include "algorithms/gibbs/posterior.hpp"
#include "algorithms/gibbs/reference.hpp"
#include "gibbs_rows.hpp"

namespace gpuduel {
namespace {

using testing::Approx;
using testing::contains;
using Subject = testing::Subject<Gibbs>;

Gibbs::Input from_file(const std::string& name, const char* counts, const char* exposures) {
  const auto column = [&](const char* column_name) {
    return read_array<double>(testing::data_file(name), {.form = Form::list, .columns = {column_name}});
  };
  return {column(counts), column(exposures)};
}

Gibbs::Input pumps() { return from_file("pumps.csv", "failures", "time"); }
Gibbs::Input lip_cancer() { return from_file("lip-cancer.txt", "Obs", "Exp"); }

/// Means may miss by five standard errors, and deviations by 15%.
void check_against_quadrature(const Gibbs::Input& input, const Gibbs::Output& output, double least_ess) {
  const Posterior posterior(input);
  for (const Posterior::Parameter parameter : {Posterior::alpha, Posterior::beta}) {
    CAPTURE(parameter);
    const Posterior::Moments exact = posterior.moments(parameter);
    const Array<float>& samples = parameter == Posterior::alpha ? output.alpha_samples : output.beta_samples;
    const double mean = parameter == Posterior::alpha ? output.alpha_mean : output.beta_mean;
    double variance = 0;
    for (const float value : samples) variance += std::pow(value - mean, 2) / samples.size();
    CHECK(output.ess[parameter] > least_ess);
    CHECK(std::abs(mean - exact.mean) < 5 * exact.deviation / std::sqrt(output.ess[parameter]));
    CHECK(std::sqrt(variance) == Approx(exact.deviation).epsilon(0.15));
  }
}

GPUDUEL_TEST("gibbs: quadrature gives the known posteriors of pumps and lip cancer", "[gibbs][data]") {
  const auto check_moments = [](const Posterior::Moments& got, double mean, double deviation) {
    CHECK(got.mean == Approx(mean).margin(1e-4));
    CHECK(got.deviation == Approx(deviation).margin(0.006));
  };
  check_moments(Posterior(pumps()).moments(Posterior::alpha), 1.1788, 0.50);
  check_moments(Posterior(pumps()).moments(Posterior::beta), 2.2383, 1.29);
  check_moments(Posterior(lip_cancer()).moments(Posterior::alpha), 2.1071, 0.49);
  check_moments(Posterior(lip_cancer()).moments(Posterior::beta), 1.5142, 0.41);
}

GPUDUEL_VARIANT_TEST(Gibbs, "pumps and lip cancer meet their posteriors by default", "[data]") {
  const Gibbs::Input input = GENERATE(true, false) ? pumps() : lip_cancer();
  const Gibbs::Output output = variant.run(input);
  check_against_quadrature(input, output, 2000);
  CHECK(check<Gibbs>(input, output).describe() == "consistent");
  CHECK(Gibbs::contract().warnings(input, output).empty());
}

GPUDUEL_VARIANT_TEST(Gibbs, "the priors truly cut the posterior off", "") {
  Gibbs::Input input = dozens(12);
  input.burn_in = 200;
  input.iterations = 2500;
  // The first pair cuts into both parameters, and the second leaves a sliver of beta.
  std::tie(input.a0, input.b0) = GENERATE(std::pair(0.7, 0.5), std::pair(100.0, 0.001));
  const Gibbs::Output output = variant.run(input);
  check_against_quadrature(input, output, 400);
  CHECK(check<Gibbs>(input, output).describe() == "consistent");
  const float largest = std::ranges::max(output.beta_samples);
  CHECK(largest < input.b0);
  CHECK(std::ranges::count(output.beta_samples, largest) <= 2);
  CHECK_THAT(Gibbs::contract().warnings(input, output).back(), contains("depends on --b0"));
}

GPUDUEL_VARIANT_TEST(Gibbs, "chains start apart, and a seed repeats", "") {
  Gibbs::Input input = dozens(12);
  input.burn_in = 0;
  input.iterations = 12;
  const Gibbs::Output plain = variant.run(input);
  CHECK(plain.alpha_samples(3, 0) > 8 * plain.alpha_samples(0, 0));
  CHECK(plain.beta_samples(0, 0) > 8 * plain.beta_samples(3, 0));
  CHECK(compare_outputs(Gibbs::contract(), plain, variant.run(input)).ok());
  CHECK_THAT(Gibbs::contract().warnings(input, plain).at(0), contains("do not trust alpha"));

  input.seed = std::uint64_t{1} << 32 | 1;
  CHECK(variant.run(input).beta_samples(0, 1) != plain.beta_samples(0, 1));
}

/// The first chain's step for alpha before each sweep; on GL, after every second one.
std::vector<double> step_sizes(const Subject& variant, const Gibbs::Input& input, Index first_word) {
  std::vector<double> steps;
  if (variant.info.backend == "cpu") {
    ReferenceChain chain(input, 0);
    std::vector<double> totals(input.counts.size());
    for (int sweep = 0; sweep < input.burn_in + input.iterations; ++sweep, chain.sweep(totals))
      steps.push_back(first_word == 2 ? chain.state().alpha_step : chain.state().joint_step);
    return steps;
  }
  const Device::Scope scope(variant.backend.device());
  Run run = variant.prepare(input);
  run.upload(input);
  run.compute();
  for (const auto& array : run.workspace().arrays()) {
    if (array->info().name != "history" && array->info().name != "odd sweeps") continue;
    const AnyArray words = array->download();
    for (Index word = first_word; word < words.size(); word += 4 * input.chains)
      steps.push_back(to_double(words.at(word)));
  }
  return steps;
}

GPUDUEL_VARIANT_TEST(Gibbs, "steps adapt in the burn-in only", "") {
  Gibbs::Input input = dozens(12);
  input.burn_in = 6;
  input.iterations = 12;
  const Index word_of_state = GENERATE(2, 3);  // Alpha's step, and the joint one.
  const std::vector<double> steps = step_sizes(variant, input, word_of_state);
  CHECK(std::set(steps.begin(), steps.end()).size() == (variant.info.backend == "gl" ? 3 : 7));
}

/// With no burn-in, one sweep's thetas are drawn from the first samples, and the second samples from them.
GPUDUEL_VARIANT_TEST(Gibbs, "one sweep of 2^20 rows has its conditional moments", "") {
  Gibbs::Input input = dozens(1 << 20);
  input.chains = input.iterations = 1;
  input.burn_in = 0;
  const Gibbs::Output first = variant.run(input);
  const auto rows = static_cast<double>(input.counts.size());
  double scores = 0;
  double squares = 0;
  double sum = 0;
  for (Index row = 0; row < input.counts.size(); ++row) {
    const double shape = input.counts[row] + first.alpha_mean;
    const double score =
        (first.theta_mean[row] * (input.exposures[row] + first.beta_mean) - shape) / std::sqrt(shape);
    scores += score;
    squares += score * score;
    sum += first.theta_mean[row];
  }
  CHECK(std::abs(scores) < 5 * std::sqrt(rows));
  CHECK(std::abs(squares - rows) < 5 * std::sqrt(4 * rows));

  // The joint step keeps beta / alpha, which is Gamma(K alpha + 1) / (alpha sum).
  input.iterations = 2;
  const Gibbs::Output second = variant.run(input);
  CHECK(second.beta_samples[1] / second.alpha_samples[1] == Approx(rows / sum).epsilon(5 / std::sqrt(rows)));
}

/// This also queues the longest run of draws before a read-back of any test.
GPUDUEL_VARIANT_TEST(Gibbs, "2^20 rows meet their narrow posterior", "[large]") {
  Gibbs::Input input = dozens(1 << 20);
  input.chains = 1;
  input.burn_in = 500;
  input.iterations = 3500;
  check_against_quadrature(input, variant.run(input), 100);
}

TEST_CASE("gibbs: R-hat and the effective sample size follow the chains", "[gibbs]") {
  const Index length = GENERATE(8000, 50'000);
  const auto chains = [&](double memory, double apart, double drift) {
    std::vector<float> values;
    double value = 0;
    for (Index i = 0; i < 4 * length; ++i) {
      value = memory * value + random_fraction(5, i) - 0.5;
      values.push_back(value + (i < length ? apart : 0) + drift * (i % length) / length);
    }
    return mixing_of({{4, length}, values});
  };
  CHECK(chains(0, 0, 0).ess == Approx(4 * length).epsilon(0.1));
  CHECK(chains(0.9, 0, 0).ess == Approx(4 * length / 19.0).epsilon(0.2));
  CHECK(chains(0.9, 0, 0).r_hat < 1.01);
  CHECK(chains(0, 0.5, 0).r_hat == Approx(std::sqrt(1 + 12 * 0.25 * 3 / 14)).epsilon(0.02));
  CHECK(chains(0, 0, 1).r_hat > 1.2);
}

TEST_CASE("gibbs: the summary and the picture show the samples", "[gibbs]") {
  std::vector<float> rising(1001);
  for (int i = 0; i <= 1000; ++i) rising[i] = 1 + i / 100.0F;
  const Array<float> samples({1, 1001}, rising);
  const Gibbs::Output output = describe_samples(samples, samples);
  CHECK_THAT(Gibbs::contract().summarise(dozens(1), output),
             contains("alpha           6      2.8896        1.25       10.75"));
  const Picture picture = Gibbs::contract().picture(dozens(1), output);
  CHECK(picture.at(420, 159) == label_colour(0));
  CHECK(picture.at(420, 100) == picture.at(0, 0));
  CHECK(picture.at(900, 100) != picture.at(0, 0));
}

TEST_CASE("gibbs: theta's intervals are the quantiles of a mixture of gammas", "[gibbs]") {
  // Two values of alpha and beta. The quantiles are SciPy's.
  const Gibbs::Input input{{0, 7, 390, 1e6, 1e15}, {1, 2.5, 100, 1e-3, 1e18}};
  const Gibbs::Output output{.alpha_samples = {{1, 2}, {0.0625, 20}}, .beta_samples = {{1, 2}, {0.5, 4}}};
  const std::vector<double> expected{6.003706e-22, 5.575868, 1.109386, 5.575617,     3.532457,
                                     4.308353,     249531.5, 1999292,  0.0009999999, 0.001};
  const Array<double> intervals = Gibbs::theta_intervals(input, output);
  REQUIRE(intervals.shape() == Shape{5, 2});
  for (Index i = 0; i < intervals.size(); ++i)
    CHECK(intervals[i] == Approx(expected[i]).epsilon(i == 0 ? 1e-3 : 1e-4));
}

TEST_CASE("gibbs: bad rows and options are refused", "[gibbs]") {
  const auto refusal = [](const Gibbs::Input& input) { Gibbs::contract().require_valid(input); };
  const Array<double> ones{1, 1};
  CHECK_THROWS_WITH(refusal({{1, -2}, ones}), contains("row 1: the count -2 is negative"));
  CHECK_THROWS_WITH(refusal({{1.5, 2}, ones}), contains("row 0: the count 1.5 is not a whole"));
  CHECK_THROWS_WITH(refusal({ones, {1, 0}}), contains("row 1: the exposure 0 is not positive"));
  CHECK_THROWS_WITH(refusal({ones, {1e-30, 1}}), contains("rescale"));
  CHECK_THROWS_WITH(refusal({ones, {1, NAN}}), contains("row 1: nan"));
  CHECK_THROWS_WITH(refusal({ones, {1, 2, 3}}), contains("2 counts but 3 exposures"));
  CHECK_THROWS_WITH(refusal({}), contains("no counts"));
  CHECK_THROWS_WITH(refusal({.counts = ones, .exposures = ones, .a0 = 0}), contains("--a0"));
  CHECK_THROWS_WITH(refusal({.counts = ones, .exposures = ones, .b0 = NAN}), contains("--b0"));
  CHECK_THROWS_WITH(refusal({.counts = ones, .exposures = ones, .iterations = 0}), contains("--iterations"));
  CHECK_THROWS_WITH(refusal({.counts = ones, .exposures = ones, .burn_in = -1}), contains("--burn-in"));
  CHECK_THROWS_WITH(refusal({.counts = ones, .exposures = ones, .chains = 0}), contains("--chains"));
}

}  // namespace
}  // namespace gpuduel
