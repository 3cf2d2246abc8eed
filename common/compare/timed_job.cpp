#include "compare/timed_job.hpp"

namespace gpuduel {
namespace {

/// The first transfer also pays for the driver's buffers, so short ones are repeated.
std::vector<double> time_transfer(double budget_ms, const std::function<void()>& transfer) {
  constexpr std::size_t most_repeats = 5;
  const Stopwatch all;
  std::vector<double> samples;
  do {
    const Stopwatch one;
    transfer();
    samples.push_back(one.milliseconds());
  } while (samples.size() < most_repeats && all.milliseconds() < budget_ms / 10);
  return samples;
}

}  // namespace

TimedJob::TimedJob(const OpenedVariant& opened, const Algorithm& algorithm, const std::any& input,
                   double budget_ms)
    : opened_(opened),
      budget_ms_(budget_ms),
      run_(opened.backend->prepare(algorithm.name, input, opened.variant.name)),
      sampler_(run_.device(), experiment(), budget_ms) {
  result_.prepare_ms = preparing_.milliseconds();
  const Device::Scope scope(run_.device());
  for (const auto& array : run_.workspace().arrays()) result_.device_bytes += array->device_bytes();
  result_.upload_samples = time_transfer(budget_ms, [&] { run_.upload(input); });
  result_.upload_ms = summarise_samples(result_.upload_samples).median;
}

Experiment TimedJob::experiment() {
  const auto reset = [this] {
    // Every rule demands the same bits from run to run, so the first run is kept to compare with the last.
    if (runs_++ == 1 && opened_.must_repeat) first_output_ = run_.download();
    run_.poison();
  };
  const auto compute = [this] {
    const Index before = run_.workspace().dispatch_count();
    const std::optional<double> milliseconds = run_.timed_compute();
    result_.dispatches = run_.workspace().dispatch_count() - before;
    return milliseconds;
  };
  return {.reset = reset, .run = compute};
}

void TimedJob::take_sample() {
  sampler_.take_sample();
  if (opened_.gpu_monitor != nullptr && opened_.gpu_monitor->is_throttled().value_or(false))
    result_.was_throttled = true;
}

std::any TimedJob::finish() {
  const Measurement measured = sampler_.measurement();
  result_.compute = measured.timing;
  result_.is_timed_by_device = measured.timer == Timer::device;
  if (measured.timer == Timer::wall_clock_overruling)
    result_.notes.emplace_back("timed by the wall clock, which contradicted the device's timer");
  const Device::Scope scope(run_.device());
  std::any output;
  result_.download_samples = time_transfer(budget_ms_, [&] { output = run_.download(); });
  result_.download_ms = summarise_samples(result_.download_samples).median;
  return output;
}

}  // namespace gpuduel
