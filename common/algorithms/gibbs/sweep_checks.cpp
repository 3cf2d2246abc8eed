#include "algorithms/gibbs/sweep_checks.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <gpuduel/generate.hpp>

#include "algorithms/gibbs/gamma_sum.hpp"
#include "algorithms/gibbs/reference.hpp"

namespace gpuduel {
namespace {

/// A place in the samples.
struct SampleIndex {
  int chain;
  int iteration;

  SampleIndex before() const { return {chain, iteration - 1}; }
};

ChainState state_at(const Gibbs::Output& output, SampleIndex at) {
  return {.alpha = output.alpha_samples(at.chain, at.iteration),
          .beta = output.beta_samples(at.chain, at.iteration)};
}

/// The samples whose sweeps are checked: all but each chain's first, or if those are too many, one from each
/// of some equal stretches. The input alone decides.
std::vector<SampleIndex> samples_to_check(const Gibbs::Input& input) {
  const Index per_chain = input.iterations - 1;
  const Index all = input.chains * per_chain;
  const Index count = std::min(all, std::clamp<Index>((Index{1} << 20) / input.counts.size(), 32, 1024));
  std::vector<SampleIndex> chosen;
  for (Index i = 0; i < count; ++i) {
    const Index first = i * all / count;
    const auto stretch = static_cast<std::uint64_t>((i + 1) * all / count - first);
    const Index index = first + static_cast<Index>(random_bits(input.seed, i) % stretch);
    chosen.push_back({static_cast<int>(index / per_chain), static_cast<int>(index % per_chain + 1)});
  }
  return chosen;
}

/// Counts the sweeps that fail a test which a right sampler, too, fails now and then.
class SweepTally {
 public:
  void add(std::optional<Mismatch> miss) {
    ++sweeps_;
    if (miss && misses_++ == 0) first_ = std::move(miss);
  }

  Index sweeps() const { return sweeps_; }
  Index misses() const { return misses_; }

  /// The first miss, if a right sampler would miss this often less than once in 10^9 runs (Chernoff's bound).
  std::optional<Mismatch> beyond_chance() const {
    constexpr double most_miss_rate = 0.01;
    const auto misses = static_cast<double>(misses_);
    const double expected = most_miss_rate * static_cast<double>(sweeps_);
    if (!first_ || std::pow(std::numbers::e * expected / misses, misses) > 1e-9) return {};
    Mismatch mismatch = *first_;
    mismatch.wrong_count = misses_;
    mismatch.total_count = sweeps_;
    return mismatch;
  }

 private:
  Index sweeps_ = 0;
  Index misses_ = 0;
  std::optional<Mismatch> first_;
};

Mismatch wrong_sample(const char* samples, SampleIndex at, std::string expected, float got) {
  return {.output = samples,
          .position = {at.chain, at.iteration},
          .expected = std::move(expected),
          .got = to_text(got)};
}

/// Beta is drawn as Gamma(K alpha + 1) / sum(theta), and the joint step keeps beta / alpha. So that ratio is
/// near K / sum(theta), as long as many rows keep both terms near their means and b0 is far away.
std::optional<Mismatch> check_ratio(const Gibbs::Input& input, const Gibbs::Output& output, SampleIndex at) {
  const ChainState from = state_at(output, at.before());
  const ChainState to = state_at(output, at);
  GammaSum thetas;
  for (Index row = 0; row < input.counts.size(); ++row)
    thetas.add(GammaSum::of_one(input.counts[row] + from.alpha, input.exposures[row] + from.beta), 1);
  // The alpha of that draw is not among the samples, but a sweep never moves it by a factor of 2.
  const auto rows = static_cast<double>(input.counts.size());
  const GammaSum numerator = GammaSum::of_one(rows * from.alpha / 2, 1);
  const double spread = thetas.bound() / thetas.mean + (numerator.bound() + 1) / numerator.mean;
  const double ratio = rows / thetas.mean;
  if (spread > 0.25 || 3 * from.alpha * ratio > input.b0) return {};

  const double bound = spread / (1 - spread);
  if (std::abs(std::log(to.beta / (to.alpha * ratio))) <= bound) return {};
  return wrong_sample("beta_samples", at,
                      fmt::format("a draw within {:.2g}% of {:.6g}", 100 * bound, to.alpha * ratio), to.beta);
}

/// Rounding moves alpha only through its proposals, but beta through every theta. So beta gets a fiftieth of
/// its conditional deviation more.
std::optional<Mismatch> check_state(const ChainState& expected, Index rows, const Gibbs::Output& output,
                                    SampleIndex at) {
  const ChainState got = state_at(output, at);
  const double for_alpha = 4e-6 + 1e-3 * (expected.alpha_step + expected.joint_step);
  const double for_beta = for_alpha + 1e-5 + 0.02 / std::sqrt(1 + static_cast<double>(rows) * expected.alpha);
  const auto apart = [](double a, double b) { return std::abs(std::log(a / b)); };
  if (apart(got.alpha, expected.alpha) > for_alpha)
    return wrong_sample("alpha_samples", at, to_text(expected.alpha), got.alpha);
  if (apart(got.beta, expected.beta) > for_beta)
    return wrong_sample("beta_samples", at, to_text(expected.beta), got.beta);
  return {};
}

ChainState with_steps(ChainState state, const Array<float>& step_sizes, int chain) {
  state.alpha_step = step_sizes(chain, 0);
  state.joint_step = step_sizes(chain, 1);
  return state;
}

/// A step of 0 would excuse a chain that never moves. One acceptance that differs in the burn-in changes a
/// step by a factor of up to e, so no closer match can be asked for.
std::optional<Mismatch> check_step_sizes(const Gibbs::Input& input, const Array<float>& expected,
                                         const Array<float>& got) {
  if (input.burn_in == 0 || got.shape() != expected.shape())
    return compare_identical("step_sizes", expected, got).mismatch;
  constexpr double factor = 100;
  for (Index i = 0; i < expected.size(); ++i) {
    const double least = expected[i] / factor;
    const double most = std::min<double>(expected[i] * factor, most_step_size);
    if (got[i] >= least && got[i] <= most) continue;
    return Mismatch{.output = "step_sizes",
                    .position = {i / 2, i % 2},
                    .expected = fmt::format("{:.3g} to {:.3g}", least, most),
                    .got = to_text(got[i])};
  }
  return {};
}

Verdict replay_with_steps(const Gibbs::Input& input, const Gibbs::Output& reference,
                          const Array<float>& step_sizes, const Gibbs::Output& output) {
  const Index rows = input.counts.size();
  // A first sample is the start. After a burn-in it may have parted from the reference's.
  for (int chain = 0; chain < input.chains; ++chain) {
    const ChainState first = with_steps(state_at(reference, {chain, 0}), step_sizes, chain);
    const std::optional<Mismatch> miss = check_state(first, rows, output, {chain, 0});
    if (miss && input.burn_in == 0) return {.mismatch = miss};
    if (miss && input.iterations == 1) return {.unchecked = "one iteration leaves no sweep to replay"};
  }
  if (input.iterations == 1)
    return {.caveat = "one iteration leaves no sweep to replay; each chain's only sample is the reference's"};

  SweepTally tally;
  std::vector<double> totals(rows);
  for (const SampleIndex at : samples_to_check(input)) {
    ReferenceChain chain(input, at.chain);
    chain.jump_to(input.burn_in + at.iteration - 1,
                  with_steps(state_at(output, at.before()), step_sizes, at.chain));
    chain.sweep(totals);
    tally.add(check_state(chain.state(), rows, output, at));
  }
  if (std::optional<Mismatch> mismatch = tally.beyond_chance()) return {.mismatch = std::move(mismatch)};
  if (4 * tally.misses() > tally.sweeps()) {
    return {.unchecked = fmt::format("{} of {} replayed sweeps differ, which in so few may be rounding",
                                     tally.misses(), tally.sweeps())};
  }
  return {.caveat = fmt::format("the chains are too short to compare with the posterior; {} of {} replayed "
                                "sweeps match",
                                tally.sweeps() - tally.misses(), tally.sweeps())};
}

}  // namespace

Verdict check_beta_draws(const Gibbs::Input& input, const Gibbs::Output& output) {
  SweepTally repeats;
  for (const SampleIndex at : samples_to_check(input)) {
    if (std::optional<Mismatch> miss = check_ratio(input, output, at)) return {.mismatch = std::move(miss)};

    // A draw seldom repeats, unless b0 or a huge shape leaves it only a few floats.
    const ChainState from = state_at(output, at.before());
    if (from.beta > 0.99 * input.b0 || static_cast<double>(input.counts.size()) * from.alpha > 1e9) continue;
    const bool is_repeat = state_at(output, at).beta == from.beta;
    repeats.add(is_repeat ? std::optional(wrong_sample("beta_samples", at, "a new draw", from.beta))
                          : std::nullopt);
  }
  return {.mismatch = repeats.beyond_chance()};
}

Verdict replay_sweeps(const Gibbs::Input& input, const Gibbs::Output& reference,
                      const Gibbs::Output& output) {
  if (output.step_sizes.size() > 0) {
    if (std::optional<Mismatch> miss = check_step_sizes(input, reference.step_sizes, output.step_sizes))
      return {.mismatch = std::move(miss)};
    return replay_with_steps(input, reference, output.step_sizes, output);
  }
  // This may be a right sampler with random numbers of its own.
  Verdict verdict = replay_with_steps(input, reference, reference.step_sizes, output);
  if (!verdict.mismatch) return verdict;
  return {.unchecked =
              "the chains are too short to compare with the posterior, and they are not the "
              "contract's sweeps; raise --burn-in and --iterations"};
}

}  // namespace gpuduel
