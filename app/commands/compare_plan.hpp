#pragma once

#include <vector>

#include "commands/compare_request.hpp"
#include "compare/opened_backends.hpp"

namespace gpuduel::app {

/// One algorithm's part of a comparison.
struct Match {
  const Algorithm* algorithm;
  /// What the inputs leave unsaid.
  Case preset;
  std::vector<Variant> variants;
  std::vector<InputRequest> inputs;
};

/// Decides which variants of which algorithms take part, and on what. Throws InputError.
std::vector<Match> plan_matches(const Registry& registry, const CompareRequest& request,
                                OpenedBackends& backends);

}  // namespace gpuduel::app
