// The parts of reading and writing result files that are not public.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <gpuduel/results.hpp>

namespace gpuduel {

/// Raised only when a field changes its meaning; new fields need no new format.
inline constexpr unsigned results_format = 1;

std::string to_json(const std::vector<BackendRecord>& backends);

/// Like read_results. Errors call the text `name`.
Results parse_results(std::string_view text, const std::string& name);

}  // namespace gpuduel
