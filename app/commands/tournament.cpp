#include "commands/tournament.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "commands/arena.hpp"
#include "commands/compare_plan.hpp"
#include "commands/inputs.hpp"
#include "compare/output_pictures.hpp"
#include "compare/variant_runner.hpp"
#include "results/analysis.hpp"
#include "terminal/comparison_text.hpp"

namespace gpuduel::app {
namespace {

/// Sampling time for each variant. A quick tour of every algorithm has to stay short on a laptop.
double budget_of(const CompareRequest& request) {
  const bool is_tour = request.preset == Preset::quick && request.input.algorithm.empty();
  return request.budget_ms.value_or(is_tour ? 30 : 1000);
}

/// A mistyped `--device` must not quietly become a run on the CPU.
void require_named_device(const std::vector<BackendRecord>& records, const std::string& device) {
  std::string problems;
  for (const BackendRecord& record : records) {
    if (!record.device) {
      problems += fmt::format("; {}: {}", record.name, record.problem);
    } else if (record.device->kind == DeviceKind::gpu || record.device->kind == DeviceKind::software) {
      return;
    }
  }
  if (!device.empty() && !problems.empty()) throw DeviceError("--device " + device + problems);
}

/// A list may spell one input twice, as `--sizes 8,8x8` does, and a result file has room for only one.
bool is_repeat(const Workload& workload, const Results& results) {
  return std::ranges::any_of(results.comparisons,
                             [&](const Comparison& done) { return is_same_work(done.workload, workload); });
}

/// The output that stands for one side in the pictures: the tuned variant's, or else the first.
struct Showpiece {
  std::string variant;
  std::any output;

  void offer(const Variant& candidate, const std::any& its_output) {
    if (variant.empty() || candidate.name == "tuned") *this = {candidate.id(), its_output};
  }
};

class Tournament {
 public:
  Tournament(const Registry& registry, const CompareRequest& request, Console& console)
      : registry_(registry), request_(request), console_(console), backends_(registry, request.open) {}

  Results play(const std::function<void(const Results&)>& keep) {
    const std::vector<Match> matches = plan_matches(registry_, request_, backends_);
    open_backends(matches);
    Results results{.provenance = provenance_of(request_.command), .is_complete = false};
    for (const Match& match : matches) {
      add_sources(match, results);
      for (const InputRequest& input : match.inputs) {
        const LoadedInput loaded = load(match, input);
        if (is_repeat(loaded.workload, results)) {
          ++done_;
          continue;
        }
        if (!arena_) begin(results);
        // One set of pictures says enough of a sweep.
        const bool draws =
            &input == &match.inputs.back() && !(request_.save.empty() && request_.html.empty());
        results.comparisons.push_back(compare(match, loaded, draws));
        keep(results);
        console_.print(comparison_text(results.comparisons.back(), results, request_.command.front()));
      }
    }
    results.is_complete = true;
    return results;
  }

 private:
  void open_backends(const std::vector<Match>& matches) {
    for (const std::string& name : request_.required) {
      const OpenedBackends::Entry& entry = backends_.open(name);
      if (!entry.backend)
        throw DeviceError(fmt::format("{} is required, but {}", name, entry.record.problem));
    }
    for (const Match& match : matches) {
      for (const Variant& variant : match.variants) backends_.open(variant.backend);
      total_ += static_cast<double>(match.inputs.size());
    }
    require_named_device(backends_.records(), request_.open.device);
  }

  /// Only once an input has loaded, so that a bad one gets its error at once, and nothing else.
  void begin(Results& results) {
    console_.print(backends_text(backends_.records()));
    arena_ = std::make_unique<Arena>(registry_, backends_, console_);
    results.backends = backends_.records();
    results.equal_share = arena_->equal_share();
  }

  void add_sources(const Match& match, Results& results) const {
    for (const Variant& variant : match.variants) {
      for (const std::string& path : variant.sources) {
        if (const std::string* const text = registry_.source(path)) results.sources.emplace(path, *text);
      }
    }
  }

  LoadedInput load(const Match& match, const InputRequest& input) {
    console_.progress(done_ / total_, match.algorithm->name + ": the input");
    LoadedInput loaded = load_input(*match.algorithm, input, match.preset, console_);
    if (!request_.open.device.empty())
      loaded.workload.arguments.insert(loaded.workload.arguments.end(), {"--device", request_.open.device});
    return loaded;
  }

  Comparison compare(const Match& match, const LoadedInput& loaded, bool draws) {
    backends_.reopen_lost();
    Comparison comparison{.workload = loaded.workload};
    std::vector<Entrant> entrants;
    for (const Variant& variant : match.variants) {
      comparison.results.push_back({.variant = variant.id(),
                                    .idea = variant.idea,
                                    .sources = variant.sources,
                                    .reason = backends_.open(variant.backend).record.problem});
      if (std::optional<Entrant> entrant = arena_->entrant(variant)) entrants.push_back(std::move(*entrant));
    }
    std::ranges::move(arena_->held_entrants(match.variants), std::back_inserter(entrants));

    Showpiece gl;
    Showpiece cuda;
    Referee referee(*match.algorithm, loaded.input, budget_of(request_));
    console_.progress(done_ / total_, match.algorithm->name + " " + loaded.workload.size);
    referee.on_output = [&](const Entrant& entrant, const std::any& output) {
      const std::string& backend = entrant.variant.backend;
      if (!draws || arena_->is_held(entrant)) return;
      if (backend == "gl") gl.offer(entrant.variant, output);
      if (backend == "cuda" || backend == "cuda-sim") cuda.offer(entrant.variant, output);
    };
    std::vector<Result> results = referee.judge(entrants);
    for (std::size_t i = 0; i < entrants.size(); ++i) record(std::move(results[i]), entrants[i], comparison);
    if (!gl.variant.empty() && !cuda.variant.empty()) draw(match, loaded, gl, cuda, comparison);
    ++done_;
    return comparison;
  }

  void record(Result result, const Entrant& entrant, Comparison& comparison) {
    arena_->rate(result, entrant, comparison.workload.work);
    Result& row = *std::ranges::find(comparison.results, result.variant, &Result::variant);
    if (arena_->is_held(entrant)) {
      row.equal_share = HeldRun{result.status, result.reason, result.compute.timing, result.share_of_ceiling};
      row.was_throttled = row.was_throttled || result.was_throttled;
    } else {
      result.idea = std::move(row.idea);
      result.sources = std::move(row.sources);
      row = std::move(result);
    }
  }

  /// A wrong output may be past drawing, and that must not cost the results.
  void draw(const Match& match, const LoadedInput& loaded, const Showpiece& gl, const Showpiece& cuda,
            Comparison& comparison) {
    try {
      comparison.pictures = picture_outputs(*match.algorithm, loaded.input, gl.output, cuda.output);
    } catch (const std::exception& error) {
      console_.note(fmt::format("{} goes without pictures: {}", match.algorithm->name, error.what()));
    }
    if (!comparison.pictures) return;
    comparison.pictures->gl_variant = gl.variant;
    comparison.pictures->cuda_variant = cuda.variant;
  }

  const Registry& registry_;
  const CompareRequest& request_;
  Console& console_;
  OpenedBackends backends_;
  std::unique_ptr<Arena> arena_;
  double done_ = 0;
  double total_ = 0;
};

}  // namespace

Results play_tournament(const Registry& registry, const CompareRequest& request, Console& console,
                        const std::function<void(const Results&)>& keep) {
  return Tournament(registry, request, console).play(keep);
}

}  // namespace gpuduel::app
