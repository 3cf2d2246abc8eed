// `lab grade`: a folder of submissions in, grades and feedback out.
#pragma once

#include "lab/checking/module.hpp"
#include "terminal/console.hpp"

namespace gpuduel::lab {

struct GradingRequest {
  std::string submissions;
  std::string out;
  /// Unset: the one that `out` remembers, or else a new one.
  std::optional<std::uint64_t> seed;
};

/// Skips the students whose grades in `out` are current. Throws DeviceError when the machine is at fault,
/// having given nobody a grade that the fault could have touched.
void grade(const Registry& registry, const Lab& lab, const std::vector<Target>& targets,
           const GradingRequest& request, app::Console& console);

std::uint64_t secret_seed();

}  // namespace gpuduel::lab
