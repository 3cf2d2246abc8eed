#include "results/scaling.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <tuple>
#include <utility>

#include "results/analysis.hpp"

namespace gpuduel {
namespace {

double compute_ms(const Result& result) { return result.compute.median; }
double ms_with_transfers(const Result& result) {
  return result.upload_ms + compute_ms(result) + result.download_ms;
}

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

Overtaking overtaking_in(const std::vector<SizeStep>& steps, double (*time_of)(const Result&)) {
  Overtaking overtaking;
  for (const SizeStep& step : steps) {
    if (time_of(*step.backend) >= compute_ms(*step.reference)) {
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
                          comparison->representative(backend)};
      if (time_ratio(step.reference, step.backend)) steps.push_back(step);
    }
    if (steps.size() >= 2)
      crossovers.push_back(
          {backend, overtaking_in(steps, compute_ms), overtaking_in(steps, ms_with_transfers)});
  }
  return crossovers;
}

std::string describe(const Overtaking& overtaking) {
  if (overtaking.from_size.empty()) return "not up to " + overtaking.behind_at;
  if (overtaking.behind_at.empty()) return "already at " + overtaking.from_size;
  return "between " + overtaking.behind_at + " and " + overtaking.from_size;
}

}  // namespace gpuduel
