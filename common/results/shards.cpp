#include "results/shards.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "core/shard.hpp"
#include "results/analysis.hpp"
#include "results/scaling.hpp"
#include "results/wording.hpp"

namespace gpuduel {
namespace {

using ShardFiles = std::vector<NamedResults>;

bool are_of_one_run(const Results& first, const Results& second) {
  return first.shard && second.shard && first.shard->count == second.shard->count &&
         first.shard_plan == second.shard_plan;
}

/// Equal for nodes whose times may stand side by side. Their GPUs' UUIDs differ, and so may their CPUs.
std::vector<std::string> equipment_of(const Results& results) {
  std::vector<std::string> equipment{
      results.provenance.version, why_no_speed_up(results),
      results.equal_share ? std::to_string(results.equal_share->held_multiprocessors) : ""};
  for (const BackendRecord& backend : results.backends) {
    if (backend.device && backend.name != "cpu") equipment.push_back(backend.name + backend.device->name);
  }
  return equipment;
}

/// One that was interrupted counts too. `run` is in the order of the shards' numbers.
std::vector<Shard> missing_from(const ShardFiles& run) {
  std::vector<Shard> missing;
  auto next = run.begin();
  for (Shard shard{1, next->results.shard->count}; shard.number <= shard.count; ++shard.number) {
    const bool is_there = next != run.end() && next->results.shard->number == shard.number;
    if (!is_there || !next->results.is_complete) missing.push_back(shard);
    if (!is_there) continue;
    ++next;
    if (next != run.end() && next->results.shard->number == shard.number)
      throw InputError(
          fmt::format("{} and {} are both shard {}", (next - 1)->name, next->name, to_text(shard)));
  }
  return missing;
}

/// One from each shard in turn, as they were dealt out, and then by series.
std::vector<Comparison> comparisons_of(const ShardFiles& shards) {
  Results dealt;
  std::set<decltype(work_key(Workload{}))> seen;
  std::size_t longest = 0;
  for (const NamedResults& shard : shards) longest = std::max(longest, shard.results.comparisons.size());
  for (std::size_t turn = 0; turn < longest; ++turn) {
    for (const NamedResults& shard : shards) {
      const std::vector<Comparison>& own = shard.results.comparisons;
      // A list may spell one input twice, and the two may fall to different shards.
      if (turn < own.size() && seen.insert(work_key(own[turn].workload)).second)
        dealt.comparisons.push_back(own[turn]);
    }
  }
  std::vector<Comparison> comparisons;
  for (const SizeSeries& series : size_series_of(dealt)) {
    for (const Comparison* comparison : series) comparisons.push_back(*comparison);
  }
  return comparisons;
}

/// The machine and its ceilings are those of the first shard.
NamedResults merged(const ShardFiles& shards, const std::vector<Shard>& missing) {
  Results whole = shards.front().results;
  whole.comparisons = comparisons_of(shards);
  whole.shard.reset();
  whole.shard_plan.clear();
  whole.missing_shards = missing;
  whole.is_complete = missing.empty();
  std::vector<std::string> commands;
  for (const auto& [name, results] : shards) {
    commands.push_back(results.provenance.command);
    whole.provenance.date = std::min(whole.provenance.date, results.provenance.date);
    whole.sources.insert(results.sources.begin(), results.sources.end());
  }
  whole.provenance.command = joined(commands, "; ");
  const std::string others = shards.size() > 1 ? fmt::format("{} more", shards.size() - 1) : "";
  return {joined({shards.front().name, others}, " and "), std::move(whole)};
}

/// Moves out of `files` those that are like the first.
ShardFiles take_alike(ShardFiles& files, bool (*are_alike)(const Results& first, const Results& other)) {
  ShardFiles alike;
  ShardFiles others;
  for (NamedResults& file : files)
    (alike.empty() || are_alike(alike.front().results, file.results) ? alike : others)
        .push_back(std::move(file));
  files = std::move(others);
  return alike;
}

}  // namespace

std::vector<NamedResults> merge_shards(std::vector<NamedResults> files) {
  std::vector<NamedResults> all;
  while (!files.empty()) {
    ShardFiles run = take_alike(files, are_of_one_run);
    if (!run.front().results.shard) {
      all.push_back(std::move(run.front()));
      continue;
    }
    std::ranges::sort(
        run, {}, [](const NamedResults& file) { return std::tie(file.results.shard->number, file.name); });
    const std::vector<Shard> missing = missing_from(run);
    // A shard that had nothing to do measured no device, so it goes last, with any other.
    std::ranges::sort(run, {}, [](const NamedResults& file) {
      return std::pair(file.results.comparisons.empty(), file.results.shard->number);
    });
    const auto can_merge = [](const Results& first, const Results& other) {
      return other.comparisons.empty() || equipment_of(first) == equipment_of(other);
    };
    while (!run.empty()) all.push_back(merged(take_alike(run, can_merge), missing));
  }
  return all;
}

std::string sentences_on_what_is_lacking(const Results& results) {
  std::vector<std::string> names;
  names.reserve(results.missing_shards.size());
  for (const Shard& shard : results.missing_shards) names.push_back(to_text(shard));
  const bool is_one = names.size() == 1;
  if (!names.empty())
    return fmt::format("Shard{} {} {} missing or unfinished.", is_one ? "" : "s", joined(names),
                       is_one ? "is" : "are");
  if (!results.is_complete) return "The run was interrupted. This is what it had finished.";
  return results.shard ? fmt::format("This is only shard {}.", to_text(*results.shard)) : "";
}

}  // namespace gpuduel
