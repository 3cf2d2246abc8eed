#pragma once

#include <any>

#include <gpuduel/backend.hpp>

#include <gpuduel/results.hpp>

namespace gpuduel {

/// A variant that is to be timed, and where.
struct Entrant {
  const Backend* backend = nullptr;
  Variant variant;
  bool must_repeat = true;
  /// A device that can tell when this one's GPU is throttled. OpenGL cannot, but CUDA on the same GPU can.
  Device* witness = nullptr;
};

/// One variant on one input, prepared and uploaded, which is timed one sample at a time.
class Trial {
 public:
  Trial(const Entrant& entrant, const Algorithm& algorithm, const std::any& input, double budget_ms);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  void warm_up() { sampler_.warm_up(); }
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

  const Entrant& entrant_;
  double budget_ms_;
  Result result_;
  Stopwatch preparing_;
  Run run_;
  Sampler sampler_;
  int runs_ = 0;
  std::any first_output_;
};

}  // namespace gpuduel
