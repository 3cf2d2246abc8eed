// What changed between two runs. docs/reports.md gives the rules.
#pragma once

#include <string>
#include <vector>

#include <gpuduel/results.hpp>

namespace gpuduel {

/// From the least alarming to the most.
enum class Trend { added, same, unclear, missing, faster, slower, broken };

std::string_view name_of(Trend trend);

/// It points into the two Results.
struct Change {
  const Workload* workload = nullptr;
  std::string variant;
  /// Null where the variant did not pass.
  const Timing* before = nullptr;
  const Timing* after = nullptr;
  Trend trend = Trend::unclear;
  std::string reason;
  /// It passed in both runs, on the same kind of device.
  bool is_comparable = false;
};

/// Two runs of one build stay within this fraction of each other.
inline constexpr double usual_threshold = 0.1;

/// Results that were skipped in both runs are left out.
std::vector<Change> changes_between(const Results& before, const Results& after, double threshold);

/// Whether any two times were compared. The reference alone counts only if the old run had nothing else: a
/// lost GPU must not pass for no change.
bool compares_something(const std::vector<Change>& changes);

}  // namespace gpuduel
