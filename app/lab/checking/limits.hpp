// Points for method and speed: a test's limits, against what a student's code was counted to do.
#pragma once

#include "lab/checking/student_program.hpp"

namespace gpuduel::lab {

struct LimitVerdict {
  bool is_met = true;
  /// One line if all are met. Otherwise each count beside its limit, and where the missed ones arise.
  std::string text;
};

/// Of the outcome's last case, which for kernels must have been counted.
LimitVerdict judge_limits(const Test& test, std::string_view side, const Outcome& outcome, const Files& work);

}  // namespace gpuduel::lab
