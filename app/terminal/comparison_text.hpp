// One comparison as plain text.
#pragma once

#include <string>

#include <gpuduel/results.hpp>

namespace gpuduel::app {

/// A difference is in capitals, to catch the eye.
std::string status_text(Status status);

std::string backends_text(const std::vector<BackendRecord>& backends);

/// A row for each variant, then what went wrong and how to replay it.
std::string comparison_text(const Comparison& comparison, const Results& results, const std::string& program);

/// The same for the variants that differ or failed, without their times. Empty if there are none.
std::string faults_text(const Comparison& comparison, const std::string& program);

}  // namespace gpuduel::app
