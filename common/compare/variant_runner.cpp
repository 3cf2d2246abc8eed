#include "compare/variant_runner.hpp"

#include <algorithm>
#include <thread>

#include <gpuduel/reference.hpp>

#include "core/host_memory.hpp"

namespace gpuduel {
namespace {

/// Entrants that take turns are all in memory at once, so a heat is closed at this size.
Index room_for_a_heat(const Entrant& entrant) {
  constexpr Index gigabyte = Index{1} << 30;
  const Index known = entrant.witness != nullptr ? entrant.witness->info().memory_bytes : 0;
  return known > 0 ? std::min(known / 4, 16 * gigabyte) : gigabyte;
}

Status status_of(const Verdict& verdict) {
  if (!verdict.ok()) return Status::differs;
  if (verdict.rule == Rule::identical) return Status::identical;
  return verdict.rule == Rule::within_bound ? Status::within_bound : Status::consistent;
}

double reference_cost(const Work& work) { return std::max(work.operations, work.reference_operations); }

}  // namespace

struct Referee::Lane {
  const Entrant* entrant = nullptr;
  /// Null before the start, and once the result is final.
  std::unique_ptr<Trial> trial;
  Result result;

  /// A step that throws takes this entrant out, and no other.
  void attempt(const std::function<void()>& step) {
    try {
      step();
      return;
    } catch (const Unsupported& refusal) {
      result = {.status = Status::skipped, .reason = refusal.what()};
    } catch (const std::bad_alloc& error) {
      result = {.status = Status::failed, .reason = explain(error)};
    } catch (const std::exception& error) {
      result = {.status = Status::failed, .reason = error.what()};
    }
    trial.reset();
  }
};

double Referee::operations_in_a_minute() {
  return 60 * 2e9 * std::max(1U, std::thread::hardware_concurrency());
}

Referee::Referee(const Algorithm& algorithm, std::any input, double budget_ms, double affordable_operations)
    : algorithm_(algorithm),
      input_(std::move(input)),
      budget_ms_(budget_ms),
      checks_only_a_part_(algorithm.check_part &&
                          reference_cost(algorithm.work(input_)) > affordable_operations),
      checker_(algorithm, input_) {}

Result Referee::judge(const Backend& backend, const Variant& variant, bool must_repeat) {
  return judge({Entrant{.backend = &backend, .variant = variant, .must_repeat = must_repeat}}).front();
}

std::vector<Result> Referee::judge(const std::vector<Entrant>& entrants) {
  std::vector<Lane> lanes(entrants.size());
  // A GPU would lower its clock while it waits for the host's slow turns, so the two run apart.
  std::vector<Lane*> on_host;
  std::vector<Lane*> on_gpu;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    lanes[i].entrant = &entrants[i];
    (entrants[i].backend->device().info().kind == DeviceKind::gpu ? on_gpu : on_host).push_back(&lanes[i]);
  }
  judge_in_heats(on_host);
  judge_in_heats(on_gpu);

  std::vector<Result> results;
  for (Lane& lane : lanes) {
    lane.result.variant = lane.entrant->variant.id();
    results.push_back(std::move(lane.result));
  }
  return results;
}

void Referee::judge_in_heats(const std::vector<Lane*>& lanes) {
  std::vector<Lane*> heat;
  Index bytes = 0;
  const auto close_heat = [&] {
    run_heat(std::exchange(heat, {}));
    bytes = 0;
  };
  for (Lane* const lane : lanes) {
    enter(*lane);
    if (!lane->trial && lane->result.status == Status::failed && !heat.empty()) {
      close_heat();  // The others may have had the memory that it needs.
      enter(*lane);
    }
    if (!lane->trial) continue;
    heat.push_back(lane);
    bytes += lane->trial->result().device_bytes;
    if (bytes > room_for_a_heat(*lane->entrant)) close_heat();
  }
  close_heat();
}

void Referee::enter(Lane& lane) {
  lane.attempt([&] {
    if (checks_only_a_part_ && lane.entrant->backend->device().info().kind == DeviceKind::cpu)
      throw Unsupported("it would take minutes");
    lane.trial = std::make_unique<Trial>(*lane.entrant, algorithm_, input_, budget_ms_);
  });
}

void Referee::run_heat(const std::vector<Lane*>& heat) {
  const auto wants_sample = [](const Lane* lane) { return lane->trial && lane->trial->wants_sample(); };
  for (Lane* const lane : heat) lane->attempt([&] { lane->trial->warm_up(); });
  while (std::ranges::any_of(heat, wants_sample)) {
    for (Lane* const lane : heat) {
      if (wants_sample(lane)) lane->attempt([&] { lane->trial->take_sample(); });
    }
  }
  for (Lane* const lane : heat) {
    if (lane->trial) lane->attempt([&] { conclude(*lane); });
  }
}

void Referee::conclude(Lane& lane) {
  const std::any output = lane.trial->finish();
  const std::any earlier = lane.trial->first_output();
  Result& result = lane.result = lane.trial->result();
  lane.trial.reset();

  const Variant& variant = lane.entrant->variant;
  Verdict verdict =
      checks_only_a_part_ ? check_in_part(output, variant, result) : checker_.check(output, variant.rule);
  if (verdict.ok() && earlier.has_value()) {
    verdict.mismatch = compare_outputs(algorithm_, earlier, output).mismatch;
    if (!verdict.ok())
      result.notes.emplace_back("two runs gave different bits; the first one's are shown as expected");
  }
  if (!verdict.ok() && !verdict.mismatch) throw Unsupported(verdict.describe());
  result.status = status_of(verdict);
  if (!verdict.ok()) result.reason = verdict.describe();
  if (verdict.ok() && !verdict.caveat.empty()) result.notes.push_back(verdict.caveat);
  if (algorithm_.warnings) {
    for (std::string& warning : algorithm_.warnings(input_, output))
      result.notes.push_back(std::move(warning));
  }
  on_output(*lane.entrant, output);
}

Verdict Referee::check_in_part(const std::any& output, const Variant& variant, Result& result) {
  result.is_checked_in_part = true;
  result.notes.emplace_back(
      "only a part was checked against the reference, which would take minutes in full");
  if (first_output_.has_value() && !variant.rule) {
    result.notes.back() += "; all of it was checked against " + first_variant_;
    return compare_outputs(algorithm_, first_output_, output);
  }
  const FloatMode like_the_gpus(Subnormals::flush);
  Verdict verdict = algorithm_.check_part(input_, output);
  if (verdict.ok() && verdict.rule == Rule::identical && !variant.rule) {
    first_output_ = output;
    first_variant_ = variant.id();
  }
  return verdict;
}

}  // namespace gpuduel
