#include "measuring/referee.hpp"

#include <algorithm>
#include <thread>

#include <gpuduel/reference.hpp>

#include "core/vacuous.hpp"

namespace gpuduel {
namespace {

template <class Step>
auto timed(double& milliseconds, const Step& step) {
  struct Recorder {
    double& milliseconds;
    Stopwatch stopwatch;
    ~Recorder() { milliseconds = stopwatch.milliseconds(); }
  };
  const Recorder recorder{milliseconds, {}};
  return step();
}

Status status_of(const Verdict& verdict) {
  if (!verdict.ok()) return Status::differs;
  if (verdict.rule == Rule::identical) return Status::identical;
  return verdict.rule == Rule::within_bound ? Status::within_bound : Status::consistent;
}

double reference_cost(const Work& work) { return std::max(work.operations, work.reference_operations); }

}  // namespace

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
  try {
    Result result{.variant = variant.id()};
    time_and_check(backend, variant, must_repeat, result);
    return result;
  } catch (const Unsupported& refusal) {
    return {.variant = variant.id(), .status = Status::skipped, .reason = refusal.what()};
  } catch (const std::bad_alloc&) {
    return {.variant = variant.id(), .status = Status::failed, .reason = "out of host memory"};
  } catch (const std::exception& error) {
    return {.variant = variant.id(), .status = Status::failed, .reason = error.what()};
  }
}

void Referee::time_and_check(const Backend& backend, const Variant& variant, bool must_repeat,
                             Result& result) {
  Device& device = backend.device();
  if (checks_only_a_part_ && device.info().kind == DeviceKind::cpu)
    throw Unsupported("it would take minutes");

  const Device::Scope scope(device);
  Run run = timed(result.prepare_ms, [&] { return backend.prepare(algorithm_.name, input_, variant.name); });
  for (const auto& array : run.workspace().arrays()) result.device_bytes += array->device_bytes();
  timed(result.upload_ms, [&] { run.upload(input_); });

  // Every rule demands the same bits from run to run, so the first run is kept to compare with the last.
  std::any earlier;
  const auto reset = [&, runs = 0]() mutable {
    if (runs++ == 1 && must_repeat) earlier = run.download();
    run.poison();
  };
  const auto compute = [&] {
    const Index before = run.workspace().dispatch_count();
    const std::optional<double> milliseconds = run.timed_compute();
    result.dispatches = run.workspace().dispatch_count() - before;
    return milliseconds;
  };
  result.compute = measure(device, {.reset = reset, .run = compute}, budget_ms_);
  if (result.compute.timer == Timer::wall_clock_overruling) {
    result.notes.emplace_back("timed by the wall clock, which contradicted the device's timer");
  }

  const std::any output = timed(result.download_ms, [&] { return run.download(); });
  Verdict verdict =
      checks_only_a_part_ ? check_in_part(output, variant, result) : checker_.check(output, variant.rule);
  if (verdict.ok() && earlier.has_value()) {
    verdict.mismatch = compare_outputs(algorithm_, earlier, output).mismatch;
    if (!verdict.ok())
      result.notes.emplace_back("two runs gave different bits; the first one's are shown as expected");
  }
  if (says_nothing(verdict, algorithm_, output)) throw Unsupported(verdict.describe());
  result.status = status_of(verdict);
  if (!verdict.ok()) result.reason = verdict.describe();
  if (verdict.ok() && verdict.unbounded_count > 0) result.notes.push_back(verdict.describe());
  if (algorithm_.warnings) {
    for (std::string& warning : algorithm_.warnings(input_, output))
      result.notes.push_back(std::move(warning));
  }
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
