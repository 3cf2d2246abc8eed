#pragma once

#include <string>
#include <vector>

#include <gpuduel/results.hpp>

namespace gpuduel {

/// Of this build, on this machine, now.
Provenance provenance_of(const std::vector<std::string>& command);

}  // namespace gpuduel
