#include <gpuduel/algorithms/even_split.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <mutex>

#include <fmt/format.h>

#include <gpuduel/check.hpp>
#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

namespace gpuduel {
namespace {

using Input = EvenSplit::Input;
using Output = EvenSplit::Output;
using Weights = Array<std::int32_t>;

constexpr Index heaviest_total = std::numeric_limits<std::int32_t>::max();

/// Of the weights whose bit is set.
Index sum_of(const Weights& weights, Index mask) {
  Index sum = 0;
  for (Index i = 0; i < weights.size(); ++i) sum += (mask >> i & 1) * weights[i];
  return sum;
}

Output split_by(const Weights& weights, Index mask) {
  const Index sum = sum_of(weights, mask);
  const Index rest = sum_of(weights, ~mask);
  return {.difference = std::abs(sum - rest),
          .mask = static_cast<std::uint64_t>(mask),
          .sums = {static_cast<std::int32_t>(sum), static_cast<std::int32_t>(rest)}};
}

Output reference(const Input& input) {
  const Weights& weights = input.weights;
  const Index bits = weights.size();
  const Index total = sum_of(weights, ~Index{0});
  std::vector<Index> low_sums(Index{1} << std::min<Index>(bits, 12));
  const Index run = std::ssize(low_sums);
  for (Index low = 0; low < run; ++low) low_sums[low] = sum_of(weights, low);

  using Split = std::pair<Index, Index>;  // The difference, then the mask.
  constexpr Split none{heaviest_total + 1, 0};
  Split best = none;
  std::mutex mutex;
  parallel_for((Index{1} << bits) / run, 4 * run, [&](Index begin, Index end) {
    Split mine = none;
    for (Index high = begin * run; high < end * run; high += run) {
      const Index high_sum = sum_of(weights, high);
      for (Index low = 0; low < run; ++low) {
        const Index difference = std::abs(2 * (high_sum + low_sums[low]) - total);
        if (difference < mine.first) mine = {difference, high + low};
      }
    }
    const std::scoped_lock lock(mutex);
    best = std::min(best, mine);
  });
  return split_by(weights, best.second);
}

/// Finds the reference's mask in 2^(n/2) steps: for each high half of a mask, the two low halves that come
/// nearest to an even split are looked up by their sums (Horowitz and Sahni, 1974).
Verdict check_by_halves(const Input& input, const Output& output) {
  const Weights& weights = input.weights;
  const Index total = sum_of(weights, ~Index{0});
  const Index lows = Index{1} << weights.size() / 2;
  std::map<Index, Index> lowest_by_doubled_sum;
  for (Index low = 0; low < lows; ++low) lowest_by_doubled_sum.try_emplace(2 * sum_of(weights, low), low);

  std::pair<Index, Index> best{heaviest_total + 1, 0};  // The difference, then the mask.
  for (Index high = 0; high < Index{1} << weights.size(); high += lows) {
    const Index wanted = total - 2 * sum_of(weights, high);
    const auto consider = [&](auto low) {
      best = std::min(best, {std::abs(low->first - wanted), high + low->second});
    };
    const auto above = lowest_by_doubled_sum.lower_bound(wanted);
    if (above != lowest_by_doubled_sum.end()) consider(above);
    if (above != lowest_by_doubled_sum.begin()) consider(std::prev(above));
  }
  return compare_outputs(EvenSplit::contract(), split_by(weights, best.second), output);
}

void require_few_enough(Index count) {
  if (count < 0 || count > EvenSplit::max_weights)
    throw InputError(fmt::format("even-split takes 0 to {} weights, not {}", EvenSplit::max_weights, count));
}

void validate(const Input& input) {
  if (input.n) throw InputError("--n makes the weights, so it does not go with weights of your own");
  require_few_enough(input.weights.size());
  if (input.power != Input{}.power &&
      !std::ranges::equal(input.weights,
                          EvenSplit::powers(static_cast<int>(input.weights.size()), input.power))) {
    throw InputError(
        "--power makes the weights, so it goes with neither weights of your own nor another pattern");
  }
  Index sizes = 0;
  for (const Index weight : input.weights) sizes += std::abs(weight);
  if (sizes > heaviest_total)
    throw InputError(fmt::format("the weights' sizes must add up to less than 2^31, not {}", sizes));
}

/// All but "few" come close to the limit on the total.
std::int32_t draw_weight(const Recipe& recipe, Index i, Index count) {
  const Index share = heaviest_total / count;
  const auto up_to = [&](Index most, Index position) {
    return static_cast<Index>(random_bits(recipe.seed, position) % (most + 1));
  };
  if (recipe.pattern == "uniform") return up_to(share, i);
  if (recipe.pattern == "signed") return up_to(2 * share, i) - share;
  if (recipe.pattern == "constant") return share;
  if (recipe.pattern == "few") return up_to(4, i) - 2;
  return i == up_to(count - 1, -1) ? heaviest_total - (count - 1) : 1;  // Lopsided.
}

void generate(Input& input, const Recipe& recipe) {
  // `--n` is another spelling of `--size`, and leaves no trace of its own in the input.
  const Index count = input.n ? *input.n : recipe.length();
  input.n.reset();
  require_few_enough(count);
  if (recipe.pattern == "powers") {
    input.weights = EvenSplit::powers(static_cast<int>(count), input.power);
    return;
  }
  std::vector<std::int32_t> weights(count);
  for (Index i = 0; i < count; ++i) weights[i] = draw_weight(recipe, i, count);
  input.weights = std::move(weights);
}

/// Each mask needs a subtraction and a comparison.
Work work(const Input& input) {
  const auto count = static_cast<double>(input.weights.size());
  return {.bytes_read = 4 * count, .bytes_written = 24, .operations = 2 * std::exp2(count)};
}

TestPlan test_plan() {
  return {.sizes = {"0", "1", "2", "4", "5", "6", "9", "13", "17"},
          .cases = {{.size = "24", .pattern = "signed"},
                    {.size = "20", .pattern = "few"},
                    {.size = "7", .options = {{"power", "10"}}}},
          .large_cases = {{.size = "27", .pattern = "signed"},
                          {.size = "28", .pattern = "few"},
                          {.size = "29", .pattern = "uniform"}}};
}

}  // namespace

Array<std::int32_t> EvenSplit::powers(int n, int power) {
  require_few_enough(n);
  if (power < 0) throw InputError("--power may not be negative");
  std::vector<std::int32_t> weights;
  double total = 0;
  for (int base = 1; base <= n; ++base) {
    const double weight = std::round(std::pow(base, power));
    total += weight;
    if (total > heaviest_total) {
      throw InputError(
          fmt::format("1^{1} to {0}^{1} add up to 2^31 or more; lower --n or --power", n, power));
    }
    weights.push_back(static_cast<std::int32_t>(weight));
  }
  return weights;
}

Algorithm EvenSplit::contract() {
  return define<EvenSplit>(
      {.summary = "The most even split of some weights, by trying all 2^n",
       .size_help = "N: the number of weights, up to 40",
       .inputs = {input("weights", &Input::weights)},
       .options = {option("n", &Input::n, "With no file: the number of weights, in place of --size"),
                   option("power", &Input::power, "With no file: the weights are 1 to n to this power")},
       .outputs = {output("difference", &Output::difference), output("mask", &Output::mask),
                   output("sums", &Output::sums)},
       .patterns = {"powers", "uniform", "signed", "constant", "few", "lopsided"},
       .presets = {.quick = {.size = "18"},
                   .full = {.size = "30"},
                   .headline = Case{.size = "30"},
                   .headline_variants = {"cuda/textbook", "cuda/tuned"}},
       .tests = test_plan()},
      {.generate = generate,
       .validate = validate,
       .reference = reference,
       .work = work,
       .check_part = check_by_halves});
}

void add_even_split(Registry& registry) { registry.add(EvenSplit::contract()); }

}  // namespace gpuduel
