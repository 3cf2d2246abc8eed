// What `gpuduel sim` and its runner tell each other, through files in a scratch folder.
#pragma once

#include <string>

#include "user_code/messages.hpp"

namespace gpuduel::user_code {

inline constexpr const char* runner_program = "libexec/gpuduel/sim-runner";

struct RunnerRequest {
  std::string library;
  bool checks = true;
  bool counts = false;
  bool uses_thrust = false;
  /// The file that gets the simulator's findings.
  std::string report;
  /// The file that gets a message if the library is not a whole program.
  std::string problem;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunnerRequest, library, checks, counts, uses_thrust, report, problem)

}  // namespace gpuduel::user_code
