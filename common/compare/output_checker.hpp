// The checking step of a comparison.
#pragma once

#include <any>
#include <string>

#include <gpuduel/check.hpp>
#include <gpuduel/results.hpp>

#include "compare/opened_variant.hpp"

namespace gpuduel {

/// A rough figure for plain loops on all cores.
double operations_in_a_minute();

/// Checks the outputs of the variants on one input.
class OutputChecker {
 public:
  /// A reference that needs more than `affordable_operations` is only run on a part.
  OutputChecker(const Algorithm& algorithm, std::any input, double affordable_operations);
  OutputChecker(const OutputChecker&) = delete;
  OutputChecker& operator=(const OutputChecker&) = delete;

  bool checks_only_a_part() const { return checks_only_a_part_; }

  /// Sets the result's status, reason and notes. `earlier_output`, unless empty, is that of another run, and
  /// must have the same bits. An output that could not be checked is `skipped`.
  Verdict check(const OpenedVariant& opened, const std::any& output, const std::any& earlier_output,
                Result& result);

 private:
  Verdict check_in_part(const std::any& output, const Variant& variant, Result& result);

  /// What a timed run of the reference gave, once there has been one.
  std::any reference_output_;
  /// Its reference gives that output, and so does not run again.
  Algorithm algorithm_;
  std::any input_;
  bool checks_only_a_part_;
  Checker checker_;
  /// When only a part is checked: the first output that passed, which the others must match in full.
  std::any first_output_;
  std::string first_variant_;
};

}  // namespace gpuduel
