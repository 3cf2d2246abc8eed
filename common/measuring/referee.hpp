#pragma once

#include <any>
#include <optional>

#include <gpuduel/backend.hpp>
#include <gpuduel/check.hpp>

#include "measuring/results.hpp"

namespace gpuduel {

/// Times variants on one input, and checks the output of the timed runs.
class Referee {
 public:
  /// A reference that needs more than `affordable_operations` is only run on a part.
  Referee(const Algorithm& algorithm, std::any input, double budget_ms,
          double affordable_operations = operations_in_a_minute());

  /// Never throws for a variant's fault: the result says what happened.
  Result judge(const Backend& backend, const Variant& variant, bool must_repeat);

 private:
  /// A rough figure for plain loops on all cores.
  static double operations_in_a_minute();

  void time_and_check(const Backend& backend, const Variant& variant, bool must_repeat, Result& result);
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
