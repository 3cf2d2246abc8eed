// Results as plain text.
#pragma once

#include <string>

#include "measuring/results.hpp"

namespace gpuduel::app {

std::string backends_text(const std::vector<BackendRecord>& backends);

/// A row for each variant, then what went wrong and how to replay it.
std::string comparison_text(const Comparison& comparison, const Results& results, const std::string& program);

/// The tuned variants side by side, with the speed-up and the ceilings behind it, or why there is none.
std::string summary_text(const Results& results);

}  // namespace gpuduel::app
