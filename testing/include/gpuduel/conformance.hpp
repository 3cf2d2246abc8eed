// What every variant must pass, whatever its algorithm.
#pragma once

#include <string>
#include <vector>

#include <gpuduel/backend.hpp>
#include <gpuduel/contract.hpp>

namespace gpuduel::testing {

enum class Sizes {
  small,   ///< A sample of the ordinary cases, for sanitizers.
  normal,  ///< Every type and set of options, on the edge sizes and the patterns.
  large,   ///< The cases that are too slow for software devices.
};

std::vector<Case> conformance_cases(const Algorithm& algorithm, Sizes sizes);

struct Conformance {
  int passed = 0;
  /// Only a peer may decline a case.
  int declined = 0;
  /// Each says what is wrong and how to replay it. The check stops after a few.
  std::vector<std::string> failures;
};

/// For each case, uploads two inputs in turn to one job, poisons its memory before each computation, checks
/// both outputs against the reference, and checks that computing again repeats the bits.
Conformance check_conformance(const Registry& registry, const Backend& backend, const Variant& variant,
                              const std::vector<Case>& cases);

}  // namespace gpuduel::testing
