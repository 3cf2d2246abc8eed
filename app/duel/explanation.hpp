// Why two sides disagree: where they first do, and what that looks like.
#pragma once

#include <optional>
#include <string>

#include "duel/duel_registry.hpp"
#include "duel/patterns.hpp"

namespace gpuduel::app::duel {

struct Explanation {
  SideNames names;
  Difference first;
  std::optional<Suggestion> suggestion;
};

/// Replays the duel. Nothing if no pass differs then.
std::optional<Explanation> explain(const Duel& duel, DuelRegistry& sides, const std::string& kernel_backend,
                                   bool resync);

/// With a saved array as the truth, only the end can be compared.
Explanation explain_end(const Duel& duel, const FieldPair& values, int field, const std::string& side_name);

/// A line for the place, one for the extent and one for the suggestion.
std::vector<std::string> lines_of(const Explanation& explanation, const Duel& duel);

}  // namespace gpuduel::app::duel
