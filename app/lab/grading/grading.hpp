// `lab grade`: a class's submissions in, grades and feedback out.
#pragma once

#include <gpuduel/results.hpp>

#include "lab/checking/module.hpp"
#include "terminal/console.hpp"

namespace gpuduel::lab {

struct GradingRequest {
  /// A folder or a zip.
  std::string submissions;
  std::string out;
  /// Unset: the one that `out` remembers, or else a new one.
  std::optional<std::uint64_t> seed;
  /// Only its share of the students is graded. The shards of a class have one `out`.
  std::optional<Shard> shard;
};

/// Skips the students whose grades in `out` are current. Throws DeviceError when the machine is at fault,
/// having given nobody a grade that the fault could have touched.
void grade(const Registry& registry, const Lab& lab, const std::vector<Target>& targets,
           const GradingRequest& request, app::Console& console);

std::uint64_t secret_seed();

}  // namespace gpuduel::lab
