#pragma once

#include <vector>

#include <gpuduel/compare.hpp>

#include "compare/opened_backends.hpp"

namespace gpuduel {

/// One algorithm's part of a run.
struct AlgorithmPlan {
  const Algorithm* algorithm;
  /// What the inputs leave unsaid.
  Case preset;
  std::vector<Variant> variants;
  std::vector<InputRequest> inputs;
};

/// Decides which variants of which algorithms take part, and on what. Throws InputError for whatever is
/// wrong with any of the inputs and shows without making it.
std::vector<AlgorithmPlan> plan_comparisons(const Registry& registry, const InputRequest& inputs,
                                            const CompareOptions& options, OpenedBackends& backends);

}  // namespace gpuduel
