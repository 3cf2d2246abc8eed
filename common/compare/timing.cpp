#include "compare/timing.hpp"

#include <algorithm>
#include <cmath>

namespace gpuduel {
namespace {

constexpr std::size_t enough_samples = 12;
constexpr std::size_t most_samples = 300;
constexpr double tight_interval = 0.005;

/// An idle GPU needs about this long to raise its clocks.
constexpr double gpu_warm_up_ms = 30;

/// How many samples at each end lie outside the median's interval. Each sample falls below the true median
/// like a coin toss, so this needs no assumption about their distribution.
std::size_t outside_interval(std::size_t count) {
  const auto tosses = static_cast<double>(count);
  double exactly = std::exp2(-tosses);
  double at_most = exactly;
  for (std::size_t heads = 0;; ++heads) {
    exactly *= (tosses - static_cast<double>(heads)) / static_cast<double>(heads + 1);
    at_most += exactly;
    if (at_most > 0.025) return heads;
  }
}

}  // namespace

Timing summarise_samples(std::vector<double> samples) {
  if (samples.empty()) return {};
  std::vector<double> sorted = samples;
  std::ranges::sort(sorted);
  const std::size_t count = sorted.size();
  const std::size_t outside = outside_interval(count);
  return {.median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
          .low = sorted[outside],
          .high = sorted[count - 1 - outside],
          .samples = std::move(samples)};
}

void Sampler::warm_up() {
  const DeviceKind kind = device_.info().kind;
  do {
    take_sample();
  } while (kind == DeviceKind::gpu && spent_ms_ < gpu_warm_up_ms);
  // Host code compiles nothing on its first run, so a slow first run is as good as a second.
  if ((kind == DeviceKind::cpu || kind == DeviceKind::simulator) && spent_ms_ > budget_ms_) return;
  by_wall_.clear();
  by_device_.clear();
  spent_ms_ = 0;
}

bool Sampler::wants_sample() const {
  const std::size_t count = by_wall_.size();
  if (count < (device_.info().kind == DeviceKind::gpu ? 3 : 1)) return true;
  if (spent_ms_ >= budget_ms_ || count >= most_samples) return false;
  const Timing timing = measurement().timing;
  return count < enough_samples || timing.high - timing.low > tight_interval * timing.median;
}

void Sampler::take_sample() {
  const Stopwatch spending;
  const Device::Scope scope(device_);
  experiment_.reset();
  device_.flush_caches();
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
  Sampler sampler(device, experiment, budget_ms);
  sampler.warm_up();
  while (sampler.wants_sample()) sampler.take_sample();
  return sampler.measurement();
}

}  // namespace gpuduel
