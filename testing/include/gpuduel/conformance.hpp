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
  /// Cases that a peer declined, which no other variant may, and cases in which nothing could be checked.
  int declined = 0;
  /// Each says what is wrong and how to replay it. The check stops after a few.
  std::vector<std::string> failures;
};

/// For each case, uploads two inputs in turn to one job, poisons its memory before each computation, checks
/// both outputs against the reference, and checks that computing again repeats the bits. A job that is judged
/// by a bound must then pass the contract's exact cases.
Conformance check_conformance(const Registry& registry, const Backend& backend, const Variant& variant,
                              const std::vector<Case>& cases);

}  // namespace gpuduel::testing
