#pragma once

#include <any>
#include <functional>
#include <vector>

#include "compare/opened_variant.hpp"
#include "compare/output_checker.hpp"
#include "compare/timing.hpp"

namespace gpuduel {

/// Times variants on one input, and has the output of the timed runs checked.
class VariantRunner {
 public:
  /// A reference that needs more than `affordable_operations` is only run on a part.
  VariantRunner(const Algorithm& algorithm, std::any input, const Sampling& sampling,
                double affordable_operations = operations_in_a_minute());

  /// Samples the variants in turns, so that a drifting clock or a busy machine touches them all alike; but
  /// for warm caches one after the other.
  /// Those that are judged by a bound then run the contract's exact cases, once nothing is being timed.
  /// Never throws for a variant's fault: its result says what happened.
  std::vector<Result> run(const std::vector<OpenedVariant>& variants);

  /// Called each time that the variants have had a turn. It may throw, to end the run.
  std::function<void()> on_round = [] {};
  /// Sees each output once it is checked.
  std::function<void(const OpenedVariant&, const std::any&)> on_output = [](const auto&, const auto&) {};

 private:
  struct Attempt;

  void run_in_batches(const std::vector<Attempt*>& attempts);
  void prepare(Attempt& attempt);
  void run_batch(const std::vector<Attempt*>& batch);
  void finish(Attempt& attempt);
  void run_exact_cases(std::vector<Attempt>& attempts);

  const Algorithm& algorithm_;
  std::any input_;
  Sampling sampling_;
  OutputChecker checker_;
};

}  // namespace gpuduel
