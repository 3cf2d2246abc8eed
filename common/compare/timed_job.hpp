#pragma once

#include <any>

#include <gpuduel/backend.hpp>
#include <gpuduel/results.hpp>

#include "compare/opened_variant.hpp"
#include "compare/timing.hpp"

namespace gpuduel {

/// One variant on one input, prepared and uploaded, which is timed one sample at a time.
class TimedJob {
 public:
  TimedJob(const OpenedVariant& opened, const Algorithm& algorithm, const std::any& input,
           const Sampling& sampling);
  TimedJob(const TimedJob&) = delete;
  TimedJob& operator=(const TimedJob&) = delete;

  double warm_up(double busy_ms) { return sampler_.warm_up(busy_ms); }
  bool wants_sample() const { return sampler_.wants_sample(); }
  void take_sample();

  /// Completes the times, and returns the output of the last timed run.
  std::any finish();

  /// All but the verdict.
  const Result& result() const { return result_; }

  /// The output of the first run, if the variant must repeat it and ran again.
  const std::any& first_output() const { return first_output_; }

 private:
  Experiment experiment();
  /// Adds to `samples` and returns their median. The first transfer also pays for the driver's buffers, so
  /// it counts only if it is the only one.
  double time_transfer(std::vector<double>& samples, const std::function<void()>& transfer) const;

  const OpenedVariant& opened_;
  Sampling sampling_;
  Result result_;
  Stopwatch preparing_;
  Run run_;
  Sampler sampler_;
  int runs_ = 0;
  std::any first_output_;
};

}  // namespace gpuduel
