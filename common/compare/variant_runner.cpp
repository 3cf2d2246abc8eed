#include "compare/variant_runner.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "compare/timed_job.hpp"
#include "core/exact_case.hpp"
#include "core/host_memory.hpp"

namespace gpuduel {
namespace {

/// Variants that take turns are all in memory at once, so a batch is closed at this size.
Index most_batch_bytes(const OpenedVariant& opened) {
  constexpr Index gigabyte = Index{1} << 30;
  const Index known = opened.gpu_monitor != nullptr ? opened.gpu_monitor->info().memory_bytes : 0;
  return known > 0 ? std::min(known / 4, 16 * gigabyte) : gigabyte;
}

}  // namespace

/// One variant on its way to a result.
struct VariantRunner::Attempt {
  const OpenedVariant* opened = nullptr;
  /// Null before the start, and once the result is final.
  std::unique_ptr<TimedJob> job;
  Result result;
  bool awaits_exact_cases = false;

  /// A step that throws takes this variant out, and no other.
  void try_step(const std::function<void()>& step) {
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
    job.reset();
    awaits_exact_cases = false;
  }
};

VariantRunner::VariantRunner(const Algorithm& algorithm, std::any input, const Sampling& sampling,
                             double affordable_operations)
    : algorithm_(algorithm),
      input_(std::move(input)),
      sampling_(sampling),
      checker_(algorithm, input_, affordable_operations) {}

std::vector<Result> VariantRunner::run(const std::vector<OpenedVariant>& variants) {
  std::vector<Attempt> attempts(variants.size());
  // A GPU would lower its clock while it waits for the host's slow turns, so the two run apart.
  std::vector<Attempt*> on_host;
  std::vector<Attempt*> on_gpu;
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    attempts[i].opened = &variants[i];
    (variants[i].backend->device().info().kind == DeviceKind::gpu ? on_gpu : on_host).push_back(&attempts[i]);
  }
  run_in_batches(on_host);
  run_in_batches(on_gpu);
  run_exact_cases(attempts);

  std::vector<Result> results;
  for (Attempt& attempt : attempts) {
    // An output that could not be checked has no times to show.
    if (attempt.result.status == Status::skipped)
      attempt.result = {.status = Status::skipped, .reason = attempt.result.reason};
    attempt.result.variant = attempt.opened->variant.id();
    results.push_back(std::move(attempt.result));
  }
  return results;
}

void VariantRunner::run_in_batches(const std::vector<Attempt*>& attempts) {
  std::vector<Attempt*> batch;
  Index bytes = 0;
  const auto close_batch = [&] {
    run_batch(std::exchange(batch, {}));
    bytes = 0;
  };
  for (Attempt* const attempt : attempts) {
    prepare(*attempt);
    if (!attempt->job && attempt->result.status == Status::failed && !batch.empty()) {
      close_batch();  // The others may have had the memory that it needs.
      prepare(*attempt);
    }
    if (!attempt->job) continue;
    batch.push_back(attempt);
    bytes += attempt->job->result().device_bytes;
    if (sampling_.cache == Cache::warm || bytes > most_batch_bytes(*attempt->opened)) close_batch();
  }
  close_batch();
}

void VariantRunner::prepare(Attempt& attempt) {
  attempt.try_step([&] {
    if (checker_.checks_only_a_part() && attempt.opened->backend->device().info().kind == DeviceKind::cpu)
      throw Unsupported("it would take minutes");
    attempt.job = std::make_unique<TimedJob>(*attempt.opened, algorithm_, input_, sampling_);
  });
}

void VariantRunner::run_batch(const std::vector<Attempt*>& batch) {
  const auto wants_sample = [](const Attempt* attempt) {
    return attempt->job && attempt->job->wants_sample();
  };
  std::map<const Device*, double> busy_ms;
  for (Attempt* const attempt : batch) {
    double& of_its_gpu = busy_ms[attempt->opened->gpu_monitor];
    attempt->try_step([&] { of_its_gpu += attempt->job->warm_up(of_its_gpu); });
  }
  while (std::ranges::any_of(batch, wants_sample)) {
    on_round();
    for (Attempt* const attempt : batch) {
      if (wants_sample(attempt)) attempt->try_step([&] { attempt->job->take_sample(); });
    }
  }
  for (Attempt* const attempt : batch) {
    if (attempt->job) attempt->try_step([&] { finish(*attempt); });
  }
}

void VariantRunner::finish(Attempt& attempt) {
  const std::any output = attempt.job->finish();
  const std::any earlier = attempt.job->first_output();
  Result& result = attempt.result = attempt.job->result();
  attempt.job.reset();

  const Verdict verdict = checker_.check(*attempt.opened, output, earlier, result);
  // The reference would only meet itself.
  attempt.awaits_exact_cases = verdict.rule == Rule::within_bound && !verdict.mismatch &&
                               attempt.opened->variant.id() != "cpu/reference";
  if (result.status != Status::skipped) on_output(*attempt.opened, output);
}

void VariantRunner::run_exact_cases(std::vector<Attempt>& attempts) {
  for (int number = 0;; ++number) {
    // As large as the input, so it is made only when a variant needs it, and one at a time.
    std::optional<AnyExactCase> exact;
    for (Attempt& attempt : attempts) {
      if (!attempt.awaits_exact_cases) continue;
      on_round();
      attempt.try_step([&] {
        if (!exact) exact = exact_case_for(algorithm_, input_, number);
        if (!exact) return;
        const std::any output =
            attempt.opened->backend->run(algorithm_.name, exact->input, attempt.opened->variant.name);
        if (const std::optional<std::string> fault = fault_in(algorithm_, *exact, output)) {
          attempt.result.status = Status::differs;
          attempt.result.reason = *fault;
          attempt.awaits_exact_cases = false;
        }
      });
    }
    if (!exact) return;
  }
}

}  // namespace gpuduel
