#include "compare/timing.hpp"

#include <utility>

namespace gpuduel {
namespace {

constexpr std::size_t enough_samples = 12;
constexpr std::size_t most_samples = 300;
constexpr double tight_interval = 0.005;

/// An idle GPU needs about this long to raise its clocks.
constexpr double gpu_warm_up_ms = 30;

}  // namespace

double Sampler::warm_up(double busy_ms) {
  const DeviceKind kind = device_.info().kind;
  do {
    take_sample();
  } while (kind == DeviceKind::gpu && busy_ms + spent_ms_ < gpu_warm_up_ms);
  // Host code compiles nothing on its first run, so a slow first run is as good as a second.
  if ((kind == DeviceKind::cpu || kind == DeviceKind::simulator) && spent_ms_ > sampling_.budget_ms)
    return spent_ms_;
  by_wall_.clear();
  by_device_.clear();
  return std::exchange(spent_ms_, 0);
}

bool Sampler::wants_sample() const {
  const std::size_t count = by_wall_.size();
  const int fewest = sampling_.min_samples.value_or(device_.info().kind == DeviceKind::gpu ? 3 : 1);
  if (std::cmp_less(count, fewest)) return true;
  if (spent_ms_ >= sampling_.budget_ms || count >= most_samples) return false;
  const Timing timing = measurement().timing;
  return count < enough_samples || timing.high - timing.low > tight_interval * timing.median;
}

void Sampler::take_sample() {
  const Stopwatch spending;
  const Device::Scope scope(device_);
  experiment_.reset();
  if (sampling_.cache == Cache::cold) device_.flush_caches();
  const Stopwatch stopwatch;
  const std::optional<double> by_device = experiment_.run();
  by_wall_.push_back(stopwatch.milliseconds());
  if (by_device) by_device_.push_back(*by_device);
  spent_ms_ += spending.milliseconds();
}

Measurement Sampler::measurement() const {
  const Timing wall = summarise_samples(by_wall_);
  if (by_device_.empty()) return {.timing = wall, .timer = Timer::wall_clock};
  // The wall clock also sees the driver start the work and notice its end.
  const Timing own = summarise_samples(by_device_);
  const bool agree = own.median >= 0.8 * wall.median - 0.3 && own.median <= 1.05 * wall.median + 0.01;
  return agree ? Measurement{own, Timer::device} : Measurement{wall, Timer::wall_clock_overruling};
}

Measurement measure(Device& device, const Experiment& experiment, double budget_ms) {
  const Device::Scope scope(device);
  Sampler sampler(device, experiment, {.budget_ms = budget_ms});
  sampler.warm_up();
  while (sampler.wants_sample()) sampler.take_sample();
  return sampler.measurement();
}

}  // namespace gpuduel
