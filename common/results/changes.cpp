#include "results/changes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "results/analysis.hpp"
#include "results/statistics.hpp"

namespace gpuduel {
namespace {

constexpr std::size_t fewest_samples = 3;

/// Finds a file's results by their work and their variant. It points into the file's Results.
class ResultIndex {
 public:
  explicit ResultIndex(const Results& results) {
    for (const Comparison& comparison : results.comparisons) {
      for (const Result& result : comparison.results)
        by_work_[work_key(comparison.workload)].emplace(result.variant, &result);
    }
  }

  const Result* find(const Workload& workload, const std::string& variant) const {
    const auto work = by_work_.find(work_key(workload));
    return work != by_work_.end() && work->second.contains(variant) ? work->second.at(variant) : nullptr;
  }

 private:
  std::map<decltype(work_key(Workload{})), std::map<std::string, const Result*>> by_work_;
};

/// A file that does not describe the device gets the benefit of the doubt.
DeviceInfo device_of(const Result& result, const Results& results) {
  const BackendRecord* const record = results.find(result.backend());
  return record != nullptr && record->device ? *record->device : DeviceInfo{.kind = DeviceKind::gpu};
}

bool passed(const Result* result) { return result != nullptr && result->passed(); }
bool is_wrong(const Result* result) {
  return result != nullptr && !result->passed() && result->status != Status::skipped;
}

/// One variant on one workload. Either result may be null.
struct Pair {
  const Workload* workload;
  const Result* before;
  const Result* after;
  /// Empty if the two times may be compared.
  std::string obstacle;
  /// Timed on the CPU, which other programs share.
  bool is_on_host = false;
};

Pair with_devices(Pair pair, const Results& before, const Results& after) {
  if (!passed(pair.before) || !passed(pair.after)) return pair;
  const DeviceInfo old_device = device_of(*pair.before, before);
  const DeviceInfo new_device = device_of(*pair.after, after);
  pair.is_on_host = new_device.kind != DeviceKind::gpu;
  if (old_device.name != new_device.name) {
    pair.obstacle = "another device";
  } else if (before.cache != after.cache) {
    pair.obstacle = "cold caches against warm";
  } else if (pair.before->compute.median == 0 || pair.after->compute.median == 0) {
    pair.obstacle = "no time";
  }
  return pair;
}

std::vector<Pair> pairs_of(const Results& before, const Results& after) {
  const ResultIndex old_results(before);
  const ResultIndex new_results(after);
  std::vector<Pair> pairs;
  for (const Results* results : {&after, &before}) {
    for (const Comparison& comparison : results->comparisons) {
      for (const Result& result : comparison.results) {
        const Workload& workload = comparison.workload;
        const Pair pair{&workload, old_results.find(workload, result.variant),
                        new_results.find(workload, result.variant)};
        if (results == &after || pair.after == nullptr) pairs.push_back(with_devices(pair, before, after));
      }
    }
  }
  return pairs;
}

/// The factors by which a time must rise or fall to count.
struct Margins {
  double slower = 1;
  double faster = 1;
};

/// A busy CPU can halve a result's speed for all of its samples, so its interval does not show the noise. The
/// other results do: noise scatters them, and moves some of them the other way.
Margins host_margins(const std::vector<Pair>& pairs, double least) {
  std::vector<double> moves;
  for (const Pair& pair : pairs) {
    if (pair.is_on_host && pair.obstacle.empty())
      moves.push_back(std::log(pair.after->compute.median) - std::log(pair.before->compute.median));
  }
  if (moves.empty()) return {least, least};
  const auto [best, worst] = std::ranges::minmax(moves);
  const double usual = summarise_samples(moves).median;
  for (double& move : moves) move = std::abs(move - usual);
  const double scatter = std::exp(6 * summarise_samples(moves).median);
  return {.slower = std::max({least, scatter, std::exp(-2 * best)}),
          .faster = std::max({least, scatter, std::exp(2 * worst)})};
}

/// The cost of starting work drifts from one process to the next, and some results are little else.
double drift_ms(const Result& result) { return 0.002 + 0.0005 * static_cast<double>(result.dispatches); }

struct Finding {
  Trend trend;
  std::string reason;
};

Finding by_times(const Result& old_result, const Result& new_result, double least, const Margins& margins) {
  const Timing& before = old_result.compute;
  const Timing& after = new_result.compute;
  for (const Timing* timing : {&before, &after}) {
    // With none at all they were cut from the file, and the interval still stands.
    if (!timing->samples.empty() && timing->samples.size() < fewest_samples)
      return {Trend::unclear, "too few samples"};
  }
  if (after.high <= before.low * least && before.high <= after.low * least) return {Trend::same};
  if (old_result.was_throttled || new_result.was_throttled) return {Trend::unclear, "throttled"};
  const double drift = std::min(drift_ms(old_result), drift_ms(new_result));
  if (after.low > std::max(before.high * margins.slower, before.high + drift)) return {Trend::slower};
  if (before.low > std::max(after.high * margins.faster, after.high + drift)) return {Trend::faster};
  const bool are_apart = after.low > before.high * least || before.low > after.high * least;
  return {Trend::unclear, are_apart ? "within noise" : "intervals too close"};
}

Finding by_statuses(const Result* before, const Result* after) {
  if (is_wrong(after)) {
    if (is_wrong(before)) return {Trend::unclear, "still wrong"};
    return {Trend::broken, fmt::format("{}: {}", name_of(after->status), after->reason)};
  }
  if (passed(after)) return {Trend::added, is_wrong(before) ? "was wrong" : ""};
  return {Trend::missing, after == nullptr ? "" : "skipped: " + after->reason};
}

}  // namespace

std::string_view name_of(Trend trend) {
  constexpr std::array names{"added", "same", "unclear", "missing", "faster", "slower", "broken"};
  return names.at(static_cast<std::size_t>(trend));
}

std::vector<Change> changes_between(const Results& before, const Results& after, double threshold) {
  const std::vector<Pair> pairs = pairs_of(before, after);
  const double least = 1 + threshold;
  const Margins on_host = host_margins(pairs, least);
  std::vector<Change> changes;
  for (const Pair& pair : pairs) {
    if (!passed(pair.before) && !passed(pair.after) && !is_wrong(pair.before) && !is_wrong(pair.after))
      continue;
    const bool both_passed = passed(pair.before) && passed(pair.after);
    Finding finding{Trend::unclear, pair.obstacle};
    if (!both_passed) {
      finding = by_statuses(pair.before, pair.after);
    } else if (pair.obstacle.empty()) {
      finding = by_times(*pair.before, *pair.after, least, pair.is_on_host ? on_host : Margins{least, least});
    }
    changes.push_back({.workload = pair.workload,
                       .variant = (pair.after != nullptr ? pair.after : pair.before)->variant,
                       .before = passed(pair.before) ? &pair.before->compute : nullptr,
                       .after = passed(pair.after) ? &pair.after->compute : nullptr,
                       .trend = finding.trend,
                       .reason = finding.reason,
                       .is_comparable = both_passed && pair.obstacle.empty()});
  }
  return changes;
}

bool compares_something(const std::vector<Change>& changes) {
  const auto is_reference = [](const Change& change) { return change.variant.starts_with("cpu/"); };
  const bool had_more = std::ranges::any_of(
      changes, [&](const Change& change) { return change.before != nullptr && !is_reference(change); });
  return std::ranges::any_of(changes, [&](const Change& change) {
    return change.is_comparable && !(had_more && is_reference(change));
  });
}

}  // namespace gpuduel
