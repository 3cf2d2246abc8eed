#include "compare/timed_job.hpp"

#include <algorithm>

namespace gpuduel {
namespace {

double milliseconds_of(const std::function<void()>& step) {
  const Stopwatch stopwatch;
  step();
  return stopwatch.milliseconds();
}

}  // namespace

TimedJob::TimedJob(const OpenedVariant& opened, const Algorithm& algorithm, const std::any& input,
                   const Sampling& sampling)
    : opened_(opened),
      sampling_(sampling),
      run_(opened.backend->prepare(algorithm.name, input, opened.variant.name)),
      sampler_(run_.device(), experiment(), sampling) {
  result_.prepare_ms = preparing_.milliseconds();
  const Device::Scope scope(run_.device());
  for (const auto& array : run_.workspace().arrays()) result_.device_bytes += array->device_bytes();
  result_.upload_ms = time_transfer(result_.upload_samples, [&] { run_.upload(input); });
}

double TimedJob::time_transfer(std::vector<double>& samples, const std::function<void()>& transfer) const {
  constexpr int most_samples = 5;
  const int fewest = std::min(sampling_.min_samples.value_or(1), 3);
  const Stopwatch all;
  const auto wants_sample = [&] {
    const auto count = std::ssize(samples) - 1;
    return (fewest > 1 && count < fewest) ||
           (count < most_samples && all.milliseconds() < sampling_.budget_ms / 10);
  };
  do {
    samples.push_back(milliseconds_of(transfer));
  } while (opened_.repeats_transfers && wants_sample());
  if (samples.size() > 1) samples.erase(samples.begin());
  return summarise_samples(samples).median;
}

Experiment TimedJob::experiment() {
  const auto reset = [this] {
    // Every rule demands the same bits from run to run, so the first run is kept to compare with the last.
    if (runs_++ == 1 && opened_.must_repeat)
      result_.download_samples.push_back(milliseconds_of([&] { first_output_ = run_.download(); }));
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
  result_.download_ms = time_transfer(result_.download_samples, [&] { output = run_.download(); });
  return output;
}

}  // namespace gpuduel
