#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <vector>

#include <gpuduel/device.hpp>

#include "results/statistics.hpp"

namespace gpuduel {

class Stopwatch {
 public:
  double milliseconds() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

enum class Timer {
  device,
  wall_clock,
  /// The device has a timer, but the wall clock contradicted it.
  wall_clock_overruling,
};

struct Measurement {
  Timing timing;
  Timer timer = Timer::wall_clock;
};

struct Experiment {
  /// Runs before every sample, untimed.
  std::function<void()> reset = [] {};
  /// Does the work and waits for it. Returns the device's own timing, if it has one.
  std::function<std::optional<double>()> run;
};

struct Sampling {
  double budget_ms = 0;
  /// Unset: 3 on a GPU, and 1 elsewhere.
  std::optional<int> min_samples;
  Cache cache = Cache::cold;
};

/// Takes the fewest samples, and then more until the interval is tight or they have used up the budget.
class Sampler {
 public:
  Sampler(Device& device, Experiment experiment, const Sampling& sampling)
      : device_(device), experiment_(std::move(experiment)), sampling_(sampling) {}

  /// `busy_ms` is how long others have just kept the same device working. Returns the time that it took.
  double warm_up(double busy_ms = 0);
  bool wants_sample() const;
  void take_sample();
  Measurement measurement() const;

 private:
  Device& device_;
  Experiment experiment_;
  Sampling sampling_;
  double spent_ms_ = 0;
  std::vector<double> by_wall_;
  std::vector<double> by_device_;
};

/// Warms up, then takes all samples.
Measurement measure(Device& device, const Experiment& experiment, double budget_ms);

}  // namespace gpuduel
