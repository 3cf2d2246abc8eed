// The simulator's findings in code that was compiled in another folder than this process's own.
#pragma once

#include "cuda_backend/simulator/include/simulator/findings.hpp"
#include "user_code/folders.hpp"

namespace gpuduel::user_code {

// Like the simulator's functions of these names, but the lines that they quote come from `folder`.
std::string describe_faults(simulator::Findings findings, const fs::path& folder);
std::string describe_counts(std::vector<simulator::LaunchCounts> launches, const fs::path& folder);

/// What a child process has left with `keep_report`. Empty if it ended before it wrote any.
simulator::Findings read_report(const fs::path& path);

}  // namespace gpuduel::user_code
