#include "results/analysis.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <tuple>

#include "compare/equal_share.hpp"

namespace gpuduel {
namespace {

double median_of(const Result& result) { return result.compute.timing.median; }

double with_transfers(const Result& result) {
  return result.upload_ms + median_of(result) + result.download_ms;
}

bool has_status(const Result& result, Status status) {
  return result.status == status || (result.equal_share && result.equal_share->status == status);
}

std::optional<SpeedUp> speed_up(const Result* shader, const Result* kernel, const Results& results) {
  const std::optional<double> total = time_ratio(shader, kernel);
  if (!total) return {};
  if (!results.equal_share) {
    // Only the ceilings show that the two sides had the same hardware.
    const BackendRecord& gl = *results.find("gl");
    const BackendRecord& cuda = *results.find("cuda");
    if (!gl.ceilings || !cuda.ceilings || find_unequal_share(gl, cuda)) return SpeedUp{*total};
    return SpeedUp{*total, total, 1.0};
  }
  const std::optional<HeldRun>& held = kernel->equal_share;
  if (!held || held->status >= Status::differs || !(held->compute.median > 0)) return SpeedUp{*total};
  return SpeedUp{*total, median_of(*shader) / held->compute.median,
                 held->compute.median / median_of(*kernel)};
}

auto all_but_size(const Workload& workload) {
  return std::tie(workload.algorithm, workload.type, workload.options, workload.pattern, workload.seed,
                  workload.files, workload.columns);
}

struct Race {
  const Workload* workload;
  const Result* reference;
  const Result* rival;
};

Overtaking overtaking_in(const std::vector<Race>& races, double (*time_of)(const Result&)) {
  Overtaking overtaking;
  for (const Race& race : races) {
    if (time_of(*race.rival) >= median_of(*race.reference)) {
      overtaking = {.behind_at = race.workload->size};
    } else if (overtaking.from_size.empty()) {
      overtaking.from_size = race.workload->size;
    }
  }
  return overtaking;
}

}  // namespace

bool is_same_work(const Workload& first, const Workload& second) {
  return all_but_size(first) == all_but_size(second) && first.size == second.size &&
         first.shapes == second.shapes;
}

const Result* champion(const Comparison& comparison, const std::string& backend) {
  const Result* best = nullptr;
  for (const Result& result : comparison.results) {
    if (result.backend() != backend || !result.ran()) continue;
    if (result.variant == backend + "/tuned") return &result;
    if (best == nullptr || median_of(result) < median_of(*best)) best = &result;
  }
  return best;
}

std::optional<Status> verdict_of(const Comparison& comparison) {
  for (const Status fault : {Status::differs, Status::failed}) {
    for (const Result& result : comparison.results) {
      if (has_status(result, fault)) return fault;
    }
  }
  std::optional<Status> loosest;
  for (const char* const backend : {"gl", "cuda", "cuda-sim"}) {
    if (const Result* const best = champion(comparison, backend)) loosest = std::max(loosest, {best->status});
  }
  return loosest;
}

Tally tally_of(const Results& results) {
  Tally tally;
  for (const Comparison& comparison : results.comparisons) {
    for (const Result& result : comparison.results) {
      if (has_status(result, Status::differs) || has_status(result, Status::failed)) {
        ++tally.wrong;
      } else if (result.status == Status::skipped) {
        ++tally.skipped;
      } else if (result.backend() != "cpu") {
        ++tally.passed;
      }
    }
  }
  return tally;
}

std::optional<double> time_ratio(const Result* slower, const Result* faster) {
  if (slower == nullptr || faster == nullptr || !slower->passed() || !faster->passed()) return {};
  const bool are_timed = median_of(*slower) > 0 && median_of(*faster) > 0;
  if (!are_timed) return {};
  return median_of(*slower) / median_of(*faster);
}

Attribution attribute(const Comparison& comparison, const Results& results) {
  const BackendRecord* const gl = results.find("gl");
  const BackendRecord* const cuda = results.find("cuda");
  if (gl == nullptr || cuda == nullptr || reason_against_ratio(*gl, *cuda)) return {};
  const Result* const shader = champion(comparison, "gl");
  const Result* const kernel = champion(comparison, "cuda");
  if (shader == nullptr || kernel == nullptr) return {};
  Attribution attribution{
      .tuned = speed_up(shader, kernel, results),
      .textbook = speed_up(comparison.find("gl/textbook"), comparison.find("cuda/textbook"), results)};
  if (attribution.tuned && (shader->variant != "gl/tuned" || kernel->variant != "cuda/tuned"))
    attribution.stand_ins = shader->variant + " over " + kernel->variant;
  return attribution;
}

double input_values(const Workload& workload) {
  double values = 0;
  for (const Shape& shape : workload.shapes) {
    if (!shape.empty()) values += std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies());
  }
  return values;
}

std::vector<Sweep> sweeps_of(const Results& results) {
  std::vector<Sweep> sweeps;
  for (const Comparison& comparison : results.comparisons) {
    const auto found = std::ranges::find_if(sweeps, [&](const Sweep& sweep) {
      return all_but_size(sweep.front()->workload) == all_but_size(comparison.workload);
    });
    (found == sweeps.end() ? sweeps.emplace_back() : *found).push_back(&comparison);
  }
  for (Sweep& sweep : sweeps)
    std::ranges::sort(sweep, {},
                      [](const Comparison* each) { return std::pair(input_values(each->workload), each); });
  return sweeps;
}

std::vector<Crossover> crossovers_of(const Sweep& sweep) {
  std::vector<std::string> backends;
  for (const Comparison* comparison : sweep) {
    for (const Result& result : comparison->results) {
      if (result.backend() != "cpu" && std::ranges::count(backends, result.backend()) == 0)
        backends.push_back(result.backend());
    }
  }
  std::vector<Crossover> crossovers;
  for (const std::string& backend : backends) {
    std::vector<Race> races;
    for (const Comparison* comparison : sweep) {
      const Race race{&comparison->workload, champion(*comparison, "cpu"), champion(*comparison, backend)};
      if (time_ratio(race.reference, race.rival)) races.push_back(race);
    }
    if (races.size() >= 2)
      crossovers.push_back({backend, overtaking_in(races, median_of), overtaking_in(races, with_transfers)});
  }
  return crossovers;
}

std::string describe(const Overtaking& overtaking) {
  if (overtaking.from_size.empty()) return "not up to " + overtaking.behind_at;
  if (overtaking.behind_at.empty()) return "already at " + overtaking.from_size;
  return "between " + overtaking.behind_at + " and " + overtaking.from_size;
}

}  // namespace gpuduel
