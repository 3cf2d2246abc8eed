// Which of the planned inputs a run takes, and in which order.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compare/plan.hpp"

namespace gpuduel {

/// It points into the plans.
struct PlannedInput {
  const AlgorithmPlan* plan = nullptr;
  const InputRequest* input = nullptr;
};

/// With no shard, all of them in the plans' order. Shards are dealt the inputs of one size after another, so
/// that each gets its part of the large ones.
std::vector<PlannedInput> inputs_for(const std::optional<Shard>& shard,
                                     const std::vector<AlgorithmPlan>& plans);

/// Equal for the shards of one command.
std::string digest_of(const std::vector<AlgorithmPlan>& plans, const CompareOptions& options);

}  // namespace gpuduel
