#pragma once

#include <any>
#include <functional>
#include <vector>

#include <gpuduel/check.hpp>

#include "compare/timed_job.hpp"

namespace gpuduel {

/// Times variants on one input, and checks the output of the timed runs.
class Referee {
 public:
  /// A reference that needs more than `affordable_operations` is only run on a part.
  Referee(const Algorithm& algorithm, std::any input, double budget_ms,
          double affordable_operations = operations_in_a_minute());

  /// Samples the entrants in turns, so that a drifting clock or a busy machine touches them all alike.
  /// Never throws for a variant's fault: its result says what happened.
  std::vector<Result> judge(const std::vector<Entrant>& entrants);
  Result judge(const Backend& backend, const Variant& variant, bool must_repeat);

  /// Sees each output once it is checked.
  std::function<void(const Entrant&, const std::any&)> on_output = [](const Entrant&, const std::any&) {};

 private:
  struct Lane;

  /// A rough figure for plain loops on all cores.
  static double operations_in_a_minute();

  void judge_in_heats(const std::vector<Lane*>& lanes);
  void enter(Lane& lane);
  void run_heat(const std::vector<Lane*>& heat);
  void conclude(Lane& lane);
  Verdict check_in_part(const std::any& output, const Variant& variant, Result& result);

  const Algorithm& algorithm_;
  std::any input_;
  double budget_ms_;
  bool checks_only_a_part_;
  Checker checker_;
  /// When only a part is checked: the first output that passed, which the others must match in full.
  std::any first_output_;
  std::string first_variant_;
};

}  // namespace gpuduel
