#include <gpuduel/conformance.hpp>

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/check.hpp>

#include "core/exact_case.hpp"
#include "core/replay.hpp"

namespace gpuduel::testing {
namespace {

constexpr std::size_t most_failures = 3;

/// Up to this size every pattern meets every size. Beyond it, and for other options, patterns take turns.
constexpr Index fully_crossed_size = 2200;

constexpr Index largest_small_size = 20'000;
constexpr std::size_t small_stride = 7;

Index length_of(const std::string& size) { return element_count(parse_size(size)); }

/// Adds a seeded size between some neighbours in the list, to meet the borders that nobody thought of.
std::vector<std::string> with_random_sizes(std::vector<std::string> sizes) {
  constexpr std::size_t stride = 5;
  const std::size_t listed = sizes.size();
  for (std::size_t i = stride - 2; i < listed; i += stride) {
    std::vector<Index> extents = parse_size(sizes[i]);
    const std::vector<Index> others = parse_size(sizes[i - 1]);
    if (extents.size() != others.size()) continue;
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      const auto gap = static_cast<double>(others[axis] - extents[axis]);
      extents[axis] += static_cast<Index>(gap * random_fraction(i, static_cast<Index>(axis)));
    }
    const std::string size = fmt::format("{}", fmt::join(extents, "x"));
    if (std::ranges::find(sizes, size) == sizes.end()) sizes.push_back(size);
  }
  return sizes;
}

std::vector<Case> ordinary_cases(const Algorithm& algorithm) {
  using enum ElementType;
  const std::vector<ElementType> types =
      algorithm.takes_types() ? std::vector{f32, i32, u32} : std::vector{f32};
  const std::vector<Settings> option_sets =
      algorithm.tests.options.empty() ? std::vector<Settings>(1) : algorithm.tests.options;
  const std::vector<std::string>& patterns = algorithm.patterns;
  const std::vector<std::string> sizes = with_random_sizes(algorithm.tests.sizes);

  std::vector<Case> cases;
  std::size_t round = 0;
  for (const ElementType type : types) {
    for (const Settings& options : option_sets) {
      const auto add = [&](const std::string& size, const std::string& pattern) {
        cases.push_back({.size = size,
                         .pattern = pattern,
                         .type = type,
                         .options = options,
                         .seed = 2 * cases.size() + 1});
      };
      for (std::size_t turn = 0; !sizes.empty() && turn < std::max(sizes.size(), patterns.size()); ++turn) {
        const std::string& size = sizes[turn % sizes.size()];
        if (round == 0 && length_of(size) <= fully_crossed_size) {
          for (const std::string& pattern : patterns) add(size, pattern);
        } else {
          add(size, patterns[(turn + round) % patterns.size()]);
        }
      }
      ++round;
    }
  }
  cases.insert(cases.end(), algorithm.tests.cases.begin(), algorithm.tests.cases.end());
  return cases;
}

std::vector<Case> sample_of(const std::vector<Case>& cases) {
  std::vector<Case> sample;
  std::size_t seen = 0;
  for (const Case& candidate : cases) {
    if (length_of(candidate.size) <= largest_small_size && seen++ % small_stride == 0)
      sample.push_back(candidate);
  }
  return sample;
}

std::any output_for(const std::any& input, Run& run) {
  run.upload(input);
  run.poison();
  run.compute();
  return run.download();
}

std::optional<std::string> fault_in_exact_cases(const Algorithm& algorithm, const std::any& input, Run& run) {
  for (int number = 0; const auto exact = exact_case_for(algorithm, input, number); ++number) {
    if (auto fault = fault_in(algorithm, *exact, output_for(exact->input, run))) return fault;
  }
  return {};
}

/// Takes one job through one case. `current` follows the input in hand, for the replay command.
std::optional<std::string> find_fault(const Algorithm& algorithm, const Backend& backend,
                                      const Variant& variant, bool must_repeat, bool with_exact_cases,
                                      Case& current, bool& was_checked) {
  const Device::Scope scope(backend.device());
  std::any input = algorithm.make_input(current);
  Run run = backend.prepare(algorithm.name, input, variant.name);
  std::any output;
  Verdict verdict;
  for (const bool is_second : {false, true}) {
    if (is_second) {
      // New values for the same job, whose options may include the first seed.
      if (const Settings set = algorithm.settings_of(input); set.contains("seed"))
        current.options["seed"] = set.at("seed");
      ++current.seed;
      input = algorithm.make_input(current);
    }
    output = output_for(input, run);
    verdict = Checker(algorithm, input).check(output, variant.rule);
    if (verdict.mismatch) return (is_second ? "on the job's second input, " : "") + verdict.describe();
    was_checked |= verdict.ok();
  }

  run.compute();
  const std::any again = run.download();
  const Verdict repeat = must_repeat ? compare_outputs(algorithm, output, again)
                                     : Checker(algorithm, input).check(again, variant.rule);
  if (repeat.mismatch) return "computing again does not repeat the result: " + repeat.describe();
  if (with_exact_cases && verdict.rule == Rule::within_bound)
    return fault_in_exact_cases(algorithm, input, run);
  return {};
}

}  // namespace

std::vector<Case> conformance_cases(const Algorithm& algorithm, Sizes sizes) {
  if (sizes == Sizes::large) return algorithm.tests.large_cases;
  const std::vector<Case> cases = ordinary_cases(algorithm);
  return sizes == Sizes::small ? sample_of(cases) : cases;
}

Conformance check_conformance(const Registry& registry, const Backend& backend, const Variant& variant,
                              const std::vector<Case>& cases) {
  const Algorithm& algorithm = *registry.algorithm(variant.algorithm);
  const BackendInfo& info = registry.backend(variant.backend);
  Conformance result;
  // Cases that differ only in their values have the same exact cases.
  std::set<std::tuple<std::string, ElementType, Settings>> seen;
  for (Case current : cases) {
    const bool is_new_shape = seen.emplace(current.size, current.type, current.options).second;
    std::optional<std::string> fault;
    bool was_checked = false;
    try {
      fault = find_fault(algorithm, backend, variant, !info.is_peer, is_new_shape, current, was_checked);
    } catch (const Unsupported& refusal) {
      if (info.is_peer || !info.mode_of.empty()) {
        ++result.declined;
        continue;
      }
      fault = fmt::format("declined a valid input: {}", refusal.what());
    } catch (const std::exception& error) {
      fault = error.what();
    }
    if (!fault) {
      ++(was_checked ? result.passed : result.declined);
      continue;
    }
    result.failures.push_back(fmt::format(
        "{}\n  replay: {}", *fault,
        replay_command(registry.program(), algorithm.name, arguments_of(algorithm, current), variant.id())));
    if (result.failures.size() == most_failures) break;
  }
  return result;
}

}  // namespace gpuduel::testing
