#include <gpuduel/algorithms/gibbs.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/registry.hpp>

#include "algorithms/gibbs/judge.hpp"
#include "algorithms/gibbs/reference.hpp"
#include "algorithms/gibbs/summary.hpp"
#include "core/count_and_noun.hpp"
#include "core/host_memory.hpp"
#include "core/words.hpp"

namespace gpuduel {
namespace {

using Input = Gibbs::Input;
using Output = Gibbs::Output;

/// Within these limits every theta, and every sum of a few, fits a float.
constexpr double most_count = 1e15;
constexpr double most_exposure = 1e18;

void require_between(const char* option, double value, double low, double high) {
  if (value >= low && value <= high) return;
  throw InputError(fmt::format("--{} must be from {:g} to {:g}, not {}", option, low, high, value));
}

void validate_options(const Input& input) {
  require_between("a0", input.a0, 1e-6, 1e6);
  require_between("b0", input.b0, 1 / most_exposure, most_exposure);
  require_between("chains", input.chains, 1, 1024);
  if (input.iterations < 1) throw InputError("--iterations must be at least 1");
  if (input.burn_in < 0) throw InputError("--burn-in must not be negative");
  if (const Index sweeps = (Index{input.iterations} + input.burn_in) * input.chains;
      sweeps > Index{1} << 26) {
    throw InputError(
        fmt::format("--chains times (--burn-in plus --iterations) must be at most 2^26, not {}", sweeps));
  }
}

void validate(const Input& input) {
  if (input.counts.size() != input.exposures.size()) {
    throw InputError(fmt::format("the input has {} but {}", count_and_noun(input.counts.size(), "count"),
                                 count_and_noun(input.exposures.size(), "exposure")));
  }
  if (input.counts.size() == 0) throw InputError("there are no counts");
  for (Index row = 0; row < input.counts.size(); ++row) {
    const double count = input.counts[row];
    const double exposure = input.exposures[row];
    if (count < 0) throw RowError("counts", row, fmt::format("the count {} is negative", count));
    if (count != std::floor(count))
      throw RowError("counts", row, fmt::format("the count {} is not a whole number", count));
    if (count > most_count) throw RowError("counts", row, fmt::format("the count {} is above 1e15", count));
    if (exposure <= 0)
      throw RowError("exposures", row, fmt::format("the exposure {} is not positive", exposure));
    if (exposure > most_exposure || exposure < 1 / most_exposure)
      throw RowError("exposures", row,
                     fmt::format("the exposure {} is outside 1e-18 to 1e18; rescale", exposure));
  }
}

/// Counts the arrivals of a Poisson process; a mean that would take long is met by a normal draw.
double draw_poisson(double mean, std::uint64_t seed) {
  if (mean > 200) return std::round(mean + std::sqrt(mean) * RandomNumbers({}, seed).normal());
  double left = std::exp(mean);
  Index arrivals = 0;
  while ((left *= random_fraction(seed, arrivals)) >= 1) ++arrivals;
  return static_cast<double>(arrivals);
}

/// A pattern draws from the model, with exposures from 1 to 10 times a unit.
struct Pattern {
  const char* name;
  double alpha;
  double beta;
  double unit;
};

constexpr Pattern known_patterns[] = {{"model", 2, 1.5, 1},
                                      {"sparse", 0.05, 0.5, 1},
                                      {"busy", 3, 2, 1e5},
                                      {"alike", 60, 30, 1},
                                      {"zeros", 1, 1e30, 1}};

std::vector<std::string> patterns() {
  std::vector<std::string> names;
  for (const Pattern& pattern : known_patterns) names.emplace_back(pattern.name);
  return names;
}

void generate(Input& input, const Recipe& recipe) {
  const Pattern& pattern = known_patterns[position_of(recipe.pattern, patterns())];
  // Counts, exposures and the means that come out.
  require_host_memory(24 * static_cast<double>(recipe.length()), "gibbs at this size");
  std::vector<double> counts(recipe.length());
  std::vector<double> exposures(counts.size());
  parallel_for(std::ssize(counts), 400, [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) {
      const std::uint64_t seed = random_bits(recipe.seed, row);
      std::optional<double> log_gamma;
      for (std::uint32_t attempt = 1; !log_gamma; ++attempt)
        log_gamma = RandomNumbers({attempt}, seed).log_gamma(pattern.alpha);
      exposures[row] = pattern.unit * (1 + 9 * random_fraction(seed + 1, 0));
      counts[row] = draw_poisson(exposures[row] * std::exp(*log_gamma) / pattern.beta, seed);
    }
  });
  input.counts = std::move(counts);
  input.exposures = std::move(exposures);
}

/// A draw takes Philox's 20 wide multiplies and 20 xors, and about 40 operations more.
Work work(const Input& input) {
  const auto rows = static_cast<double>(input.counts.size());
  const double draws = rows * input.chains * (input.burn_in + input.iterations);
  return {.bytes_read = 8 * draws,
          .bytes_written = 8 * rows + 8.0 * input.chains * input.iterations,
          .operations = 100 * draws};
}

Settings options(int chains, int burn_in, int iterations) {
  return {{"chains", to_text(chains)}, {"burn-in", to_text(burn_in)}, {"iterations", to_text(iterations)}};
}

TestPlan test_plan() {
  return {.sizes = {"1", "2", "17", "33", "130", "1025", "4099"},
          .options = {options(2, 3, 5), options(1, 0, 1)},
          .cases = {{.size = "13", .options = options(16, 50, 200)},
                    {.size = "5", .pattern = "busy", .options = options(1024, 1, 2)},
                    // Too many rows for all chains at once.
                    {.size = "349529", .options = options(3, 0, 1)}},
          .large_cases = {{.size = "16777259", .options = options(1, 1, 2)},
                          {.size = "1048576", .pattern = "sparse", .options = options(2, 5, 20)},
                          {.size = "2053", .options = options(4, 300, 1500)},
                          {.size = "300", .pattern = "busy", .options = options(4, 300, 1500)}}};
}

}  // namespace

Algorithm Gibbs::contract() {
  return define<Gibbs>(
      {.summary = "Samples the rates behind counts, in a Poisson-Gamma model",
       .equality = "consistent",
       .size_help = "N: the number of rows",
       .inputs = {input("counts", &Input::counts, {.finite = true}),
                  input("exposures", &Input::exposures, {.finite = true})},
       .options = {option("a0", &Input::a0, "Alpha's prior is uniform from 0 to this"),
                   option("b0", &Input::b0, "Beta's prior is uniform from 0 to this"),
                   option("iterations", &Input::iterations, "Sweeps that each chain keeps"),
                   option("burn-in", &Input::burn_in, "Sweeps before those, which tune the steps"),
                   option("chains", &Input::chains, "Chains, which start apart"),
                   option("seed", &Input::seed, "Of the draws")},
       .outputs = {output("theta_mean", &Output::theta_mean), output("alpha_mean", &Output::alpha_mean),
                   output("beta_mean", &Output::beta_mean), output("alpha_samples", &Output::alpha_samples),
                   output("beta_samples", &Output::beta_samples), output("r_hat", &Output::r_hat),
                   output("ess", &Output::ess),
                   output("step_sizes", &Output::step_sizes, {.diagnostic = true})},
       .patterns = patterns(),
       .presets = {.quick = {.size = "16", .options = options(4, 100, 500)},
                   .full = {.size = "2^20", .options = options(1, 0, 100)},
                   .headline = Case{.size = "2^20", .options = options(1, 0, 100)},
                   .headline_variants = {"cuda/tuned"}},
       .tests = test_plan(),
       .derived = {{"theta_interval",
                    [](const std::any& input, const std::any& output) {
                      return theta_intervals(std::any_cast<const Input&>(input),
                                             std::any_cast<const Output&>(output));
                    }}}},
      {.generate = generate,
       .validate = validate,
       .reference = sample_on_cpu,
       .work = work,
       .rule = [](const Input&) { return Rule::consistent; },
       .judge = [](const Input& input) -> Judge<Gibbs> { return GibbsJudge(input); },
       .picture = draw_chains,
       .summarise = summarise_chains,
       .warnings = warn_about_chains,
       .validate_options = validate_options});
}

void add_gibbs(Registry& registry) { registry.add(Gibbs::contract()); }

}  // namespace gpuduel
