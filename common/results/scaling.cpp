#include "results/scaling.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>
#include <utility>

#include "results/analysis.hpp"
#include "results/pairs.hpp"
#include "results/wording.hpp"

namespace gpuduel {
namespace {

auto all_but_size(const Workload& workload) {
  return std::tie(workload.algorithm, workload.type, workload.options, workload.pattern, workload.seed,
                  workload.files, workload.columns);
}

/// A backend beside the reference, at one size.
struct SizeStep {
  const Workload* workload;
  const Result* reference;
  const Result* backend;
};

Overtaking overtaking_in(const std::vector<SizeStep>& steps, bool with_transfers) {
  Overtaking overtaking;
  for (const SizeStep& step : steps) {
    if (time_of(*step.backend, with_transfers).value >= step.reference->compute.median) {
      overtaking = {.behind_at = step.workload->size};
    } else if (overtaking.from_size.empty()) {
      overtaking.from_size = step.workload->size;
    }
  }
  return overtaking;
}

}  // namespace

double input_values(const Workload& workload) {
  double values = 0;
  for (const Shape& shape : workload.shapes) {
    if (!shape.empty()) values += std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies());
  }
  return values;
}

std::vector<SizeSeries> size_series_of(const Results& results) {
  std::vector<SizeSeries> all;
  for (const Comparison& comparison : results.comparisons) {
    const auto found = std::ranges::find_if(all, [&](const SizeSeries& series) {
      return all_but_size(series.front()->workload) == all_but_size(comparison.workload);
    });
    (found == all.end() ? all.emplace_back() : *found).push_back(&comparison);
  }
  for (SizeSeries& series : all)
    std::ranges::sort(series, {},
                      [](const Comparison* each) { return std::pair(input_values(each->workload), each); });
  return all;
}

const std::string* setting_of(const Workload& workload, const std::string& name) {
  if (name == "pattern") return workload.is_generated() ? &workload.pattern : nullptr;
  const auto found = workload.options.find(name);
  return found == workload.options.end() ? nullptr : &found->second;
}

Workload without_setting(Workload workload, const std::string& name) {
  workload.options.erase(name);
  if (name == "pattern") workload.pattern.clear();
  return workload;
}

std::optional<double> number_in(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(number)) return {};
  return number;
}

std::vector<Series> series_along(const std::string& name, const Results& results) {
  std::vector<Workload> keys;
  std::vector<Series> all;
  for (const Comparison& comparison : results.comparisons) {
    if (setting_of(comparison.workload, name) == nullptr) continue;
    Workload key = without_setting(comparison.workload, name);
    // An option may change the arrays' shapes, as a graph's pattern does.
    const auto found = std::ranges::find_if(keys, [&](const Workload& other) {
      return other.size == key.size && all_but_size(other) == all_but_size(key);
    });
    const auto place = found - keys.begin();
    if (found == keys.end()) {
      keys.push_back(std::move(key));
      all.emplace_back();
    }
    all[place].push_back(&comparison);
  }
  std::erase_if(all, [](const Series& series) { return series.size() < 2; });
  const auto order = [&](const Comparison* each) {
    return std::pair(number_in(*setting_of(each->workload, name)), each);
  };
  for (Series& series : all) std::ranges::sort(series, {}, order);
  return all;
}

const Comparison* main_of(const Series& series) {
  const Comparison* main = nullptr;
  std::size_t most = 0;
  for (const Comparison* comparison : series) {
    std::vector<std::string> backends;
    for (const Result& result : comparison->results) {
      // The reference is left out of sizes at which it would take minutes, and gl-wide is only a control.
      if (result.ran() && result.backend() != "cpu" && result.backend() != "gl-wide")
        add_once(backends, result.backend());
    }
    if (backends.size() < most) continue;
    most = backends.size();
    main = comparison;
  }
  return main;
}

std::vector<Crossover> crossovers_of(const SizeSeries& series) {
  std::vector<std::string> backends;
  for (const Comparison* comparison : series) {
    for (const Result& result : comparison->results) {
      if (result.backend() != "cpu" && std::ranges::count(backends, result.backend()) == 0)
        backends.push_back(result.backend());
    }
  }
  std::vector<Crossover> crossovers;
  for (const std::string& backend : backends) {
    std::vector<SizeStep> steps;
    for (const Comparison* comparison : series) {
      const SizeStep step{&comparison->workload, comparison->representative("cpu"),
                          member_of(Pairing::tuned, *comparison, backend)};
      if (time_ratio(step.reference, step.backend)) steps.push_back(step);
    }
    if (steps.size() >= 2)
      crossovers.push_back({backend, overtaking_in(steps, false), overtaking_in(steps, true)});
  }
  return crossovers;
}

std::string describe(const Overtaking& overtaking) {
  if (overtaking.from_size.empty()) return "not up to " + overtaking.behind_at;
  if (overtaking.behind_at.empty()) return "already at " + overtaking.from_size;
  return "between " + overtaking.behind_at + " and " + overtaking.from_size;
}

}  // namespace gpuduel
