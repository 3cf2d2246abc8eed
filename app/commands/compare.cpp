#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "commands/comparison_text.hpp"
#include "commands/inputs.hpp"
#include "commands/opened_backends.hpp"
#include "core/words.hpp"
#include "formats/output_file.hpp"
#include "measuring/referee.hpp"

namespace gpuduel::app {
namespace {

/// Sampling time for each variant. A quick tour of every algorithm has to stay short on a laptop.
constexpr double tour_budget_ms = 30;
constexpr double usual_budget_ms = 1000;

enum class Preset { quick, full, headline };

struct CompareRequest {
  /// With no algorithm, all of them.
  InputRequest input;
  OpenOptions open;
  std::vector<std::string> on;
  Preset preset = Preset::quick;
  std::vector<std::string> required;
  std::string save;
  /// The whole command, with the program's name first.
  std::vector<std::string> command;
};

struct Match {
  const Algorithm* algorithm;
  Case preset;
  std::vector<Variant> variants;
};

bool is_listed(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

/// Decides which variants of which algorithms take part.
class Planner {
 public:
  Planner(const Registry& registry, const CompareRequest& request, OpenedBackends& backends)
      : registry_(registry), request_(request), backends_(backends) {}

  std::vector<Match> plan() {
    std::vector<Match> matches;
    for (const auto& algorithm : registry_.algorithms()) {
      const bool is_named = algorithm->name == request_.input.algorithm;
      if (!is_named && !request_.input.algorithm.empty()) continue;
      const Presets& presets = algorithm->presets;
      if (request_.preset == Preset::headline && !presets.headline) {
        if (is_named) throw InputError(algorithm->name + " is not in the headline preset; try --preset full");
        continue;
      }
      Match match{algorithm.get(), request_.preset == Preset::quick ? presets.quick : presets.full,
                  request_.on.empty() ? usual_variants(*algorithm) : named_variants(*algorithm)};
      if (request_.preset == Preset::headline) match.preset = *presets.headline;
      if (!match.variants.empty()) matches.push_back(std::move(match));
    }
    for (const std::string& id : request_.on) {
      if (!known_.contains(id))
        throw InputError(fmt::format("--on: no algorithm here has a variant '{}'", id));
    }
    return matches;
  }

 private:
  /// With no algorithm named, one that lacks a variant just goes without it.
  std::vector<Variant> named_variants(const Algorithm& algorithm) {
    std::vector<Variant> chosen;
    for (const std::string& id : request_.on) {
      try {
        Variant variant = registry_.variant(algorithm.name, id);
        known_.insert(id);
        if (std::ranges::find(chosen, variant.id(), &Variant::id) == chosen.end())
          chosen.push_back(std::move(variant));
      } catch (const InputError&) {
        if (!request_.input.algorithm.empty()) throw;
      }
    }
    return chosen;
  }

  std::vector<Variant> usual_variants(const Algorithm& algorithm) {
    std::vector<Variant> chosen = registry_.variants(algorithm.name);
    std::erase_if(chosen, [&](const Variant& variant) { return !takes_part(algorithm, variant); });
    return chosen;
  }

  bool takes_part(const Algorithm& algorithm, const Variant& variant) {
    if (request_.preset == Preset::headline)
      return is_listed(algorithm.presets.headline_variants, variant.id());
    const std::string& replaced = registry_.backend(variant.backend).stands_in_for;
    if (replaced.empty() || is_listed(request_.required, variant.backend)) return true;
    // A simulator would need hours for the sizes that fill a GPU.
    return request_.preset == Preset::quick && !backends_.open(replaced).backend;
  }

  const Registry& registry_;
  const CompareRequest& request_;
  OpenedBackends& backends_;
  std::set<std::string> known_;
};

class Tournament {
 public:
  Tournament(const Registry& registry, const CompareRequest& request, Console& console)
      : registry_(registry), request_(request), console_(console), backends_(registry, request.open) {}

  Results play() {
    const std::vector<Match> matches = Planner(registry_, request_, backends_).plan();
    for (const std::string& name : request_.required) {
      const OpenedBackends::Entry& entry = backends_.open(name);
      if (!entry.backend)
        throw DeviceError(fmt::format("{} is required, but {}", name, entry.record.problem));
    }
    for (const Match& match : matches) {
      for (const Variant& variant : match.variants) backends_.open(variant.backend);
      total_ += static_cast<double>(match.variants.size());
    }

    require_named_device();

    Results results{.provenance = provenance_of(request_.command)};
    for (const Match& match : matches) {
      console_.progress(done_ / total_, match.algorithm->name + ": the input");
      LoadedInput loaded = load_input(*match.algorithm, request_.input, match.preset, console_);
      if (!request_.open.device.empty()) {
        loaded.workload.arguments.insert(loaded.workload.arguments.end(), {"--device", request_.open.device});
      }
      if (results.comparisons.empty()) console_.print(backends_text(backends_.records()));
      results.comparisons.push_back(compare(match, loaded));
      results.backends = backends_.records();
      console_.print(comparison_text(results.comparisons.back(), results, request_.command.front()));
    }
    return results;
  }

 private:
  /// A mistyped `--device` must not quietly become a run on the CPU.
  void require_named_device() const {
    std::string problems;
    for (const BackendRecord& record : backends_.records()) {
      if (!record.device) {
        problems += fmt::format("; {}: {}", record.name, record.problem);
      } else if (record.device->kind == DeviceKind::gpu || record.device->kind == DeviceKind::software) {
        return;
      }
    }
    if (!request_.open.device.empty() && !problems.empty())
      throw DeviceError("--device " + request_.open.device + problems);
  }

  Comparison compare(const Match& match, const LoadedInput& loaded) {
    const bool is_tour = request_.preset == Preset::quick && request_.input.algorithm.empty();
    Referee referee(*match.algorithm, loaded.input, is_tour ? tour_budget_ms : usual_budget_ms);
    Comparison comparison{.workload = loaded.workload};
    for (const Variant& variant : match.variants) {
      console_.progress(done_++ / total_, variant.algorithm + " " + variant.id());
      OpenedBackends::Entry& entry = backends_.open(variant.backend);
      if (!entry.backend) {
        comparison.results.push_back({.variant = variant.id(), .reason = entry.record.problem});
        continue;
      }
      measure_ceilings_once(entry);
      Result result = referee.judge(*entry.backend, variant, !registry_.backend(variant.backend).is_peer);
      if (result.passed() && entry.record.ceilings && result.compute.timing.median > 0) {
        result.share_of_ceiling =
            floor_ms(loaded.workload.work, *entry.record.ceilings) / result.compute.timing.median;
      }
      comparison.results.push_back(std::move(result));
    }
    return comparison;
  }

  void measure_ceilings_once(OpenedBackends::Entry& entry) {
    if (!measured_.insert(entry.record.name).second) return;
    try {
      entry.record.ceilings = measure_ceilings(entry.backend->device());
    } catch (const Error& error) {
      console_.note(
          fmt::format("the ceilings of {} could not be measured: {}", entry.record.name, error.what()));
    }
  }

  const Registry& registry_;
  const CompareRequest& request_;
  Console& console_;
  OpenedBackends backends_;
  std::set<std::string> measured_;
  double done_ = 0;
  double total_ = 0;
};

int exit_code_of(const Results& results, const std::vector<std::string>& required, Console& console) {
  std::set<Status> statuses;
  std::set<std::string> ran;
  for (const Comparison& comparison : results.comparisons) {
    for (const Result& result : comparison.results) {
      statuses.insert(result.status);
      if (result.ran()) ran.insert(result.backend());
    }
  }
  if (statuses.contains(Status::differs)) return outputs_differ;
  if (statuses.contains(Status::failed)) return device_failed;
  for (const std::string& name : required) {
    if (!ran.contains(name)) throw DeviceError(name + " is required, but none of its variants ran");
  }
  // The reference alone is a comparison only if nothing else was asked for.
  if (results.backends.size() > 1) ran.erase("cpu");
  if (!ran.empty()) return fine;
  console.note("no variant could be compared with the reference");
  const bool has_device = std::ranges::any_of(
      results.backends, [](const BackendRecord& record) { return record.device && record.name != "cpu"; });
  return has_device ? bad_input : device_failed;
}

int compare_command(const Registry& registry, const CompareRequest& request, Console& console) {
  const InputRequest& input = request.input;
  if (!input.algorithm.empty()) std::ignore = registry.algorithm(input.algorithm);
  if (input.algorithm.empty() && (input.size || input.pattern || input.type)) {
    throw InputError("--size, --pattern and --type need an algorithm, as in: compare reduce --size 2^20");
  }
  if (!request.save.empty()) require_writable(request.save);

  const Results results = Tournament(registry, request, console).play();
  console.print(summary_text(results));
  if (!request.save.empty()) write_file(request.save, to_json(results));
  return exit_code_of(results, request.required, console);
}

}  // namespace

void declare_compare(const Syntax& program, const Invocation& invocation) {
  const auto request = std::make_shared<CompareRequest>(CompareRequest{.command = invocation.words});
  const Syntax command = program.command("compare", "Check variants against the CPU reference, and time them",
                                         [request, &invocation](Console& console) {
                                           return compare_command(invocation.registry, *request, console);
                                         });
  declare_input(command, invocation, request->input, Need::optional);
  command.list({"--on", "A,B", "The variants; gl means gl/tuned (default: all)"}, request->on, ',');
  command.text({"--preset", "quick|full|headline",
                "Small sizes, sizes that fill a GPU, or the published table (default quick)"},
               [request](const std::string& text) {
                 request->preset = static_cast<Preset>(position_of(text, {"quick", "full", "headline"}));
               });
  command.list({"--require", "BACKEND", "Fail if this backend does not run"}, request->required, ',');
  command.text({"--save", "FILE", "Write the results as JSON"}, request->save);
  declare_device(command, request->open);
}

}  // namespace gpuduel::app
